-- One matchmaking queue. Its keys are `tables` (the matches that are filling, the oldest first), `holds`
-- (by match: how many were sent there lately, and until when that counts) and one user's `ticket`.
-- The queue only suggests a match. That match's own log decides whether a seat is free.

local HOLD_MS = 2000

local function close(keys, name)
  redis.call('ZREM', keys[1], name)
  redis.call('HDEL', keys[2], name)
end

-- Holds spread a crowd over as many matches as it needs, and lapse so that seats given up are refilled.
local function hold(keys, name, seats, now)
  local packed = redis.call('HGET', keys[2], name)
  local held = packed and cmsgpack.unpack(packed)
  local count = held and held[2] > now and held[1] or 0
  if count >= seats then return false end
  redis.call('HSET', keys[2], name, cmsgpack.pack({count + 1, now + HOLD_MS}))
  return true
end

local function release(keys, name)
  local packed = redis.call('HGET', keys[2], name)
  if not packed then return end
  local held = cmsgpack.unpack(packed)
  redis.call('HSET', keys[2], name, cmsgpack.pack({math.max(held[1] - 1, 0), held[2]}))
end

local function pick(keys, fresh, seats, wait_ms, skipped, now)
  for _, name in ipairs(redis.call('ZRANGEBYSCORE', keys[1], 0, now - wait_ms)) do close(keys, name) end
  for _, name in ipairs(redis.call('ZRANGE', keys[1], 0, 255)) do
    if not skipped[name] and hold(keys, name, seats, now) then return name end
  end
  redis.call('ZADD', keys[1], now, fresh)
  hold(keys, fresh, seats, now)
  redis.call('PEXPIRE', keys[1], wait_ms)
  redis.call('PEXPIRE', keys[2], wait_ms)
  return fresh
end

-- args: request id, the match tried last, a name for a new match, its seats, how long it waits, how
-- long a ticket lasts, then the matches that turned this user away but stay open for others. Gives the
-- user's match, whether this request was sent there before, and how many milliseconds ago the user was.
register('assign', function(keys, args)
  local now = now_ms()
  local skipped = {}
  for i = 7, #args do skipped[args[i]] = true end
  if skipped[args[2]] then release(keys, args[2]) else close(keys, args[2]) end
  local ticket = redis.call('HMGET', keys[3], 'table', 'request', 'at')
  if ticket[1] and ticket[1] ~= args[2] then
    return {ticket[1], ticket[2] == args[1] and 1 or 0, now - ticket[3]}
  end
  local name = pick(keys, args[3], tonumber(args[4]), tonumber(args[5]), skipped, now)
  redis.call('HSET', keys[3], 'table', name, 'request', args[1], 'at', string.format('%d', now))
  redis.call('PEXPIRE', keys[3], args[6])
  return {name, 1, 0}
end, {})

-- args: match
register('close', function(keys, args)
  close(keys, args[1])
  return 1
end, {'allow-oom'})
