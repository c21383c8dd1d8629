-- Turns at Discord's webhooks: see pace.h. A webhook's key holds whose turn it is, or 'paused'. A
-- host's key exists only while all its webhooks are paused.

-- Keys: webhook, host. Arguments: holder, how long the turn lasts.
register('take', function(keys, args)
  local holder = redis.call('GET', keys[1])
  if holder ~= args[1] then
    local pause = redis.call('PTTL', keys[2])
    if holder == 'paused' then pause = math.max(pause, redis.call('PTTL', keys[1])) end
    if pause >= 0 then return pause + 1 end
    if holder then return 'busy' end
  end
  redis.call('SET', keys[1], args[1], 'PX', args[2])
  return 'taken'
end, {})

-- Keys: webhook, host. Arguments: holder, the pause, whether it is the host's.
register('release', function(keys, args)
  if redis.call('GET', keys[1]) == args[1] then redis.call('DEL', keys[1]) end
  local paused = args[3] == '1' and keys[2] or keys[1]
  if args[2] ~= '0' and redis.call('PTTL', paused) < tonumber(args[2]) then
    redis.call('SET', paused, 'paused', 'PX', args[2])
  end
  return 'released'
end, {})
