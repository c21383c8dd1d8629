-- A user's ban, and the list of all bans. They are in different slots of a cluster.

local DAY_MS = 24 * 3600 * 1000
local TIME_LENGTH = 12

-- Keys: `ban` (a hash of `from` and `until`, which expires with the ban), `unrevoked` (the matches
-- that the ban has yet to reach) and the user's index `items`. args: seconds. Gives from, until
-- and the number of the user's matches.
-- A ban that is in force keeps its start and what is left to do, so a repeated call goes on from there.
register('ban', function(keys, args)
  local now = now_ms()
  local from = tonumber(redis.call('HGET', keys[1], 'from'))
  if not from then
    from = now
    for _, id in ipairs(redis.call('HKEYS', keys[3])) do redis.call('SADD', keys[2], id) end
  end
  local ends = (math.ceil(now / 1000) + args[1]) * 1000
  redis.call('HSET', keys[1], 'from', string.format('%d', from), 'until', string.format('%d', ends))
  redis.call('PEXPIREAT', keys[1], string.format('%d', ends))
  redis.call('PEXPIREAT', keys[2], string.format('%d', ends + DAY_MS))
  return {from, ends, redis.call('HLEN', keys[3])}
end, {})

-- Keys: `ban`.
register('unban', function(keys)
  return redis.call('DEL', keys[1])
end, {'allow-oom'})

-- The list's keys are `ends` (sorted as text: each ban's end in hex, then the player key) and `users`
-- (by player key: the same time, then the platform's id of the user if that is known).

local function hex(time) return string.format('%012x', time) end

-- Gives the user's id, or ''.
local function unlist(keys, player)
  local line = redis.call('HGET', keys[2], player)
  if not line then return '' end
  redis.call('ZREM', keys[1], line:sub(1, TIME_LENGTH) .. player)
  redis.call('HDEL', keys[2], player)
  return line:sub(TIME_LENGTH + 1)
end

-- args: player key, until, user id. It also drops some bans that have ended.
register('list', function(keys, args)
  for _, member in ipairs(redis.call('ZRANGEBYLEX', keys[1], '-', '(' .. hex(now_ms()), 'LIMIT', 0, 100)) do
    unlist(keys, member:sub(TIME_LENGTH + 1))
  end
  local known = unlist(keys, args[1])
  local ends = hex(tonumber(args[2]))
  redis.call('ZADD', keys[1], 0, ends .. args[1])
  redis.call('HSET', keys[2], args[1], ends .. (args[3] ~= '' and args[3] or known))
  local last = tonumber(redis.call('ZRANGE', keys[1], -1, -1)[1]:sub(1, TIME_LENGTH), 16)
  for _, key in ipairs(keys) do redis.call('PEXPIREAT', key, string.format('%d', last)) end
  return 1
end, {})

-- args: player key
register('unlist', function(keys, args)
  unlist(keys, args[1])
  return 1
end, {'allow-oom'})

-- args: player key. The ban stays, without the user's id.
register('erase', function(keys, args)
  local line = redis.call('HGET', keys[2], args[1])
  if line then redis.call('HSET', keys[2], args[1], line:sub(1, TIME_LENGTH)) end
  return 1
end, {'allow-oom'})

-- args: the last member of the page before, count. Gives each ban's end, player key and user id.
register('page', function(keys, args)
  local now = hex(now_ms())
  local from = args[1] > now and args[1] or now
  local page = {}
  for i, member in ipairs(redis.call('ZRANGEBYLEX', keys[1], '(' .. from, '+', 'LIMIT', 0, args[2])) do
    local player = member:sub(TIME_LENGTH + 1)
    local line = redis.call('HGET', keys[2], player) or ''
    page[i] = {tonumber(member:sub(1, TIME_LENGTH), 16), player, line:sub(TIME_LENGTH + 1)}
  end
  return page
end, {'no-writes'})
