-- An index of matches: the public listing, or one user's. Its keys are `order` (members in the
-- order of their text, each ending in a match id), `items` (by match id: the revision, the members,
-- what to show and the log's tag), `pending` (matches about to be made) and `erased` (when the user
-- was). The last two, `ban` and `blocks-changed`, belong to bans.lua and blocks.lua.

local ID_LENGTH = 16
local HOSTED_FROM, HOSTED_TO = '[c', '(d'

local function item_of(keys, id)
  local packed = redis.call('HGET', keys[2], id)
  return packed and cmsgpack.unpack(packed)
end

local function unlist(keys, id, item)
  if item and #item[2] > 0 then redis.call('ZREM', keys[1], unpack(item[2])) end
  redis.call('ZREM', keys[3], id)
end

-- args: match, revision, fresh until, when the user entered the match, what to show, tag, member...
-- An item with no member stays until the match expires, to turn away older revisions.
-- The answer 'enforce' says that a ban or a block may have missed the match, as it was not here yet.
register('put', function(keys, args)
  if now_ms() > tonumber(args[3]) then return 'stale' end
  local answer = 'done'
  if redis.call('EXISTS', keys[4], keys[5], keys[6]) > 0 then
    if tonumber(redis.call('GET', keys[4]) or -1) >= tonumber(args[4]) then return 'erased' end
    if redis.call('EXISTS', keys[5], keys[6]) > 0 then answer = 'enforce' end
  end
  local id, revision, tag, members = args[1], tonumber(args[2]), args[6], {unpack(args, 7)}
  local item = item_of(keys, id)
  if item and (item[1] > revision or (item[1] == revision and item[4] == tag)) then return answer end
  redis.call('HSET', keys[2], id, cmsgpack.pack({revision, members, args[5], tag}))
  if item and table.concat(item[2]) == table.concat(members) then return answer end
  unlist(keys, id, item)
  for _, member in ipairs(members) do redis.call('ZADD', keys[1], '0', member) end
  return answer
end, {})

-- args: match
register('drop', function(keys, args)
  unlist(keys, args[1], item_of(keys, args[1]))
  redis.call('HDEL', keys[2], args[1])
  return 'done'
end, {'allow-oom'})

-- args: from, to, count. Gives each member, what it shows and its tag. The first release stored no tag.
register('page', function(keys, args)
  local page = {}
  for _, member in ipairs(redis.call('ZRANGEBYLEX', keys[1], args[1], args[2], 'LIMIT', 0, args[3])) do
    local item = item_of(keys, member:sub(-ID_LENGTH))
    page[#page + 1] = member
    page[#page + 1] = item and item[3] or ''
    page[#page + 1] = item and item[4] or ''
  end
  return page
end, {'no-writes'})

-- args: match, limit, how long the place is held. Counts a match before it reaches the index.
register('reserve', function(keys, args)
  if redis.call('HEXISTS', keys[2], args[1]) == 1 then return 'done' end
  local now = now_ms()
  redis.call('ZREMRANGEBYSCORE', keys[3], 0, now)
  redis.call('ZREM', keys[3], args[1])
  local count = redis.call('ZLEXCOUNT', keys[1], HOSTED_FROM, HOSTED_TO) + redis.call('ZCARD', keys[3])
  if count >= tonumber(args[2]) then return 'full' end
  redis.call('ZADD', keys[3], now + args[3], args[1])
  redis.call('PEXPIRE', keys[3], args[3])
  return 'done'
end, {})

-- args: how long to remember the erasure, count. Gives that many of the user's matches.
register('erase', function(keys, args)
  redis.call('SET', keys[4], string.format('%d', now_ms()), 'PX', args[1])
  return redis.call('HRANDFIELD', keys[2], args[2])
end, {'allow-oom'})
