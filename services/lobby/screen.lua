-- Reads one user's `ban`, `blocks` and `blockers`, which bans.lua and blocks.lua describe.

local BLOCKERS_MAX = 100

-- args: the users of a match, if they are known. Gives the ban's start and end, those whom the user
-- has blocked, those who have blocked the user, and 1 if these are so many that only the ones among
-- the arguments are given.
register('screen', function(keys, args)
  local ban = redis.call('HMGET', keys[1], 'from', 'until')
  local blocked, blockers = {}, {}
  local blocks = redis.call('HGETALL', keys[2])
  for i = 1, #blocks, 2 do
    if blocks[i + 1]:sub(1, 1) == '+' then blocked[#blocked + 1] = blocks[i] end
  end
  local is_cut = redis.call('SCARD', keys[3]) > BLOCKERS_MAX
  for _, user in ipairs(is_cut and args or redis.call('SMEMBERS', keys[3])) do
    if not is_cut or redis.call('SISMEMBER', keys[3], user) == 1 then blockers[#blockers + 1] = user end
  end
  return {tonumber(ban[1]) or 0, tonumber(ban[2]) or 0, blocked, blockers, is_cut and 1 or 0}
end, {'no-writes'})
