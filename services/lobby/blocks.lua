-- One user's side of their blocks. The keys are `blocks` (by the other's player key: '+', or '-' while
-- the block is being taken back, then the time in hex and the other's name), `blockers` (the player
-- keys of those who have blocked this user) and `blocks-changed`. The first argument is the other user.

-- A join that was under way when a block changed has reached its users' lists by then.
local CHANGED_MS = 60000

local function note_change(keys)
  redis.call('SET', keys[3], 1, 'PX', CHANGED_MS)
  return 'done'
end

-- args: the other, their name, the limit. Gives the name that the block has, or nothing if it is full.
register('add_block', function(keys, args)
  local line = redis.call('HGET', keys[1], args[1])
  if not line and redis.call('HLEN', keys[1]) >= tonumber(args[3]) then return false end
  line = '+' .. (line and line:sub(2) or string.format('%012x', now_ms()) .. args[2])
  redis.call('HSET', keys[1], args[1], line)
  note_change(keys)
  return line
end, {})

register('add_blocker', function(keys, args)
  redis.call('SADD', keys[2], args[1])
  return note_change(keys)
end, {})

register('lift_block', function(keys, args)
  local line = redis.call('HGET', keys[1], args[1])
  if line then redis.call('HSET', keys[1], args[1], '-' .. line:sub(2)) end
  return note_change(keys)
end, {'allow-oom'})

register('drop_block', function(keys, args)
  return redis.call('HDEL', keys[1], args[1])
end, {'allow-oom'})

register('drop_blocker', function(keys, args)
  redis.call('SREM', keys[2], args[1])
  return note_change(keys)
end, {'allow-oom'})
