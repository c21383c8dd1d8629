-- How far a match's webhooks have got. progress.h describes the fields of its `progress` hash. A wait
-- that was set in the future is over, since the clock has been set back.

local STEP_MS = 500 -- As in store.lua.

local function number(value) return string.format('%d', value) end

local function has_failure(progress)
  for _, field in ipairs(redis.call('HKEYS', progress)) do
    if string.find(field, 'failed:', 1, true) then return true end
  end
  return false
end

-- Keys: progress. Arguments: the fields' prefix. It answers as HGETALL does.
register('read', function(keys, args)
  local found = {}
  for _, name in ipairs({'next', 'failures', 'wait', 'since', 'gone', 'skipped'}) do
    found[#found + 1] = args[1] .. name
    found[#found + 1] = redis.call('HGET', keys[1], args[1] .. name) or '0'
  end
  return found
end, {'no-writes'})

-- Keys: log, progress, failing. Arguments: id, the fields' prefix, `next` as it was read, whether the
-- caller holds the lease, how long to wait; then next, failures, leased, gone and skipped as they are
-- to be; and perhaps a position with its failure, which is empty if that is to be removed.
register('move', function(keys, args)
  local id, prefix, expected, holds_lease, wait, position, failure =
    args[1], args[2], args[3], args[4], args[5], args[11], args[12]
  if redis.call('EXISTS', keys[1]) == 0 then return 'lost' end
  local now = now_ms()
  local state = redis.call('HMGET', keys[2], prefix .. 'next', prefix .. 'wait', prefix .. 'since')
  if (state[1] or '0') ~= expected then return 'lost' end
  local is_waiting = tonumber(state[2] or 0) > now and now >= tonumber(state[3] or 0) - STEP_MS
  if holds_lease == '0' and is_waiting then return 'lost' end
  redis.call('HSET', keys[2], prefix .. 'next', args[6], prefix .. 'failures', args[7],
    prefix .. 'leased', args[8], prefix .. 'gone', args[9], prefix .. 'skipped', args[10],
    prefix .. 'wait', number(wait == '0' and 0 or now + wait), prefix .. 'since', number(now))
  if failure == '' then
    redis.call('HDEL', keys[2], prefix .. 'failed:' .. position)
    if not has_failure(keys[2]) then redis.call('ZREM', keys[3], id) end
  elseif failure then
    redis.call('HSET', keys[2], prefix .. 'failed:' .. position, failure)
    redis.call('ZADD', keys[3], 0, id)
  end
  return 'moved'
end, {})

-- Takes one webhook back to its first failure, and returns how many it has.
local function rewind(progress, fields, prefix)
  local count, first = 0, math.huge
  for _, field in ipairs(fields) do
    local position = string.match(field, '^' .. prefix .. 'failed:(%d+)$')
    if position then count, first = count + 1, math.min(first, tonumber(position)) end
  end
  if count == 0 then return 0 end
  local state = redis.call('HMGET', progress, prefix .. 'next', prefix .. 'sent', prefix .. 'leased')
  local was = tonumber(state[1])
  redis.call('HSET', progress, prefix .. 'next', number(math.min(was, first)),
    prefix .. 'sent', number(math.max(was, tonumber(state[2] or 0))),
    prefix .. 'failures', 0, prefix .. 'gone', 0)
  if state[3] ~= '1' then redis.call('HSET', progress, prefix .. 'wait', 0) end
  return count
end

-- Keys: log, progress, failing, outbox. Arguments: id, then each webhook's prefix.
register('redeliver', function(keys, args)
  if redis.call('EXISTS', keys[1]) == 0 then
    redis.call('ZREM', keys[3], args[1])
    return 'unknown'
  end
  local fields, count = redis.call('HKEYS', keys[2]), 0
  for i = 2, #args do count = count + rewind(keys[2], fields, args[i]) end
  if count > 0 then redis.call('ZADD', keys[4], now_ms() * 4, args[1]) end
  return count
end, {})
