-- One game's ratings, all in one slot, so that a match changes all of its players or none.
-- Every function is given the keys `players` (a hash of Rating messages), `board` and `counted`
-- (the ids of stored matches that were rated), then each player's `history` and `erased`.

-- args: player...
register('read', function(keys, args)
  local records = {}
  for i, player in ipairs(args) do
    records[i] = redis.call('HGET', keys[1], player) or ''
  end
  return records
end, {'no-writes'})

-- args: match, fresh until, ended at, history limit, then for each player: the player, the record
-- as it was read, the new record, the rating, the line of history, and 1 for a guest or else 0.
register('rate', function(keys, args)
  if redis.call('SISMEMBER', keys[3], args[1]) == 1 then return 'counted' end
  if now_ms() > tonumber(args[2]) then return 'stale' end
  for at = 5, #args, 6 do
    if (redis.call('HGET', keys[1], args[at]) or '') ~= args[at + 1] then return 'conflict' end
  end
  redis.call('SADD', keys[3], args[1])
  for i = 1, (#args - 4) / 6 do
    local at, history, erased = 6 * i - 1, keys[2 + 2 * i], keys[3 + 2 * i]
    if tonumber(redis.call('GET', erased) or 0) < tonumber(args[3]) then
      redis.call('HSET', keys[1], args[at], args[at + 2])
      redis.call('ZADD', keys[2], args[at + 3], args[at])
      redis.call('LPUSH', history, args[at + 4])
      redis.call('LTRIM', history, 0, args[4] - 1)
    end
  end
  return 'counted'
end, {})

-- args: match
register('forget_match', function(keys, args)
  return redis.call('SREM', keys[3], args[1])
end, {'allow-oom'})

-- args: player, how long to remember the erasure
register('forget_player', function(keys, args)
  redis.call('HDEL', keys[1], args[1])
  redis.call('ZREM', keys[2], args[1])
  redis.call('DEL', keys[4])
  redis.call('SET', keys[5], string.format('%d', now_ms()), 'PX', args[2])
  return 1
end, {'allow-oom'})

-- args: first, last. Gives each player and their record.
register('leaders', function(keys, args)
  local page = {}
  for _, player in ipairs(redis.call('ZREVRANGE', keys[2], args[1], args[2])) do
    page[#page + 1] = player
    page[#page + 1] = redis.call('HGET', keys[1], player) or ''
  end
  return page
end, {'no-writes'})

-- args: player, first, last. Gives the record, the place and those lines of history.
register('player', function(keys, args)
  return {
    redis.call('HGET', keys[1], args[1]) or '',
    (redis.call('ZREVRANK', keys[2], args[1]) or -1) + 1,
    redis.call('LRANGE', keys[4], args[2], args[3]),
  }
end, {'no-writes'})
