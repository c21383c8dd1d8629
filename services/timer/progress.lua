-- How far a match's webhooks have got. The keys are its `log` and its `progress`, a hash of `next`
-- (the first position not yet sent), `failures` (of that one) and `wait` (until when nobody may send:
-- a sender's lease, or the pause after a failure).

-- args: next as it was read, next now, failures, how long to wait, whether the caller holds the lease
register('move', function(keys, args)
  if redis.call('EXISTS', keys[1]) == 0 then return 'lost' end
  local now = now_ms()
  local state = redis.call('HMGET', keys[2], 'next', 'wait')
  if (state[1] or '0') ~= args[1] then return 'lost' end
  if args[5] == '0' and tonumber(state[2] or 0) > now then return 'lost' end
  local wait = args[4] == '0' and 0 or now + args[4]
  redis.call('HSET', keys[2], 'next', args[2], 'failures', args[3], 'wait', string.format('%d', wait))
  return 'moved'
end, {})
