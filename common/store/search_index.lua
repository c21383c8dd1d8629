-- The index of every stored match; search_index.h has the contract. Every function but `log_tag` is
-- given the same keys:
--   terms   a sorted set of texts, each the hash of a term followed by a match's place
--   items   by match id: the revision, the log's tag, the place, the hashes, and the time of the end
--   ended   the ids of ended matches, scored by their positions
--   state   the `first` and the `last` position ever given. The first is the list's epoch.
local TERMS, ITEMS, ENDED, STATE = 1, 2, 3, 4
local REVISION, TAG, PLACE, HASHES, ENDED_MS = 1, 2, 3, 4, 5
local HASH_SIZE = 8
local CHUNK = 125

local function item_of(keys, id)
  local packed = redis.call('HGET', keys[ITEMS], id)
  return packed and cmsgpack.unpack(packed)
end

local function split(hashes)
  local list = {}
  for at = 1, #hashes, HASH_SIZE do list[#list + 1] = hashes:sub(at, at + HASH_SIZE - 1) end
  return list
end

-- The item's members that `other`, which may be missing, does not have.
local function members_beyond(item, other)
  local shared, members = {}, {}
  for _, hash in ipairs(other and split(other[HASHES]) or {}) do shared[hash .. other[PLACE]] = true end
  for _, hash in ipairs(item and split(item[HASHES]) or {}) do
    if not shared[hash .. item[PLACE]] then members[#members + 1] = hash .. item[PLACE] end
  end
  return members
end

-- Positions rise in the order of arrival. They also keep up with the clock, so that after a failover
-- has lost the latest, the next is still above every cursor that was given out.
local function add_ended(keys, id, now)
  local position = math.max(now * 1000, (redis.call('HGET', keys[STATE], 'last') or 0) + 1)
  redis.call('HSETNX', keys[STATE], 'first', position)
  redis.call('HSET', keys[STATE], 'last', position)
  redis.call('ZADD', keys[ENDED], position, id)
end

-- Arguments: id, fresh until, the revision that it replaces, and the five parts of the item.
register('put', function(keys, args)
  local id, now = args[1], now_ms()
  if now > tonumber(args[2]) then return 'stale' end
  local old, new = item_of(keys, id), { tonumber(args[4]), args[5], args[6], args[7], tonumber(args[8]) }
  if old and old[REVISION] ~= tonumber(args[3]) and old[REVISION] >= new[REVISION] then return 'done' end
  redis.call('HSET', keys[ITEMS], id, cmsgpack.pack(new))
  local gone, added = members_beyond(old, new), {}
  if #gone > 0 then redis.call('ZREM', keys[TERMS], unpack(gone)) end
  for i, member in ipairs(members_beyond(new, old)) do added[2 * i - 1], added[2 * i] = '0', member end
  if #added > 0 then redis.call('ZADD', keys[TERMS], unpack(added)) end
  -- A match whose end a failover has undone is listed again when it has ended again.
  if new[ENDED_MS] ~= (old and old[ENDED_MS] or 0) then
    if new[ENDED_MS] > 0 then add_ended(keys, id, now) else redis.call('ZREM', keys[ENDED], id) end
  end
  return 'done'
end, {})

-- Arguments: id, and perhaps the revision that its item must still have.
register('drop', function(keys, args)
  local item = item_of(keys, args[1])
  if not item or (args[2] and item[REVISION] ~= tonumber(args[2])) then return 'done' end
  redis.call('ZREM', keys[TERMS], unpack(members_beyond(item)))
  redis.call('ZREM', keys[ENDED], args[1])
  redis.call('HDEL', keys[ITEMS], args[1])
  return 'done'
end, { 'allow-oom' })

-- Arguments: id. Gives its item's revision and tag.
register('item_version', function(keys, args)
  local item = item_of(keys, args[1])
  return item and { item[REVISION], item[TAG] } or { 0, '' }
end, { 'no-writes' })

-- Keys: a match's log.
register('log_tag', function(keys)
  return string.sub(redis.call('LINDEX', keys[1], -1) or '', 1, 8)
end, { 'no-writes' })

-- The hashes, with that of the fewest matches between the two places first.
local function rarest_first(keys, hashes, after, before)
  local counts = {}
  for _, hash in ipairs(hashes) do
    counts[hash] = redis.call('ZLEXCOUNT', keys[TERMS], '(' .. hash .. after, '(' .. hash .. before)
  end
  table.sort(hashes, function(one, other) return counts[one] < counts[other] end)
  return hashes, counts[hashes[1]]
end

local function those_with(keys, hash, places)
  if #places == 0 then return places end
  local members, kept = {}, {}
  for i, place in ipairs(places) do members[i] = hash .. place end
  for i, score in ipairs(redis.call('ZMSCORE', keys[TERMS], unpack(members))) do
    if score then kept[#kept + 1] = places[i] end
  end
  return kept
end

-- Arguments: hashes, the two places to search between, count, the most matches to look at.
-- It walks the matches of the rarest term, and looks each up under the others.
register('find', function(keys, args)
  local after, before, count, budget = args[2], args[3], tonumber(args[4]), tonumber(args[5])
  local hashes, left = rarest_first(keys, split(args[1]), after, before)
  local reply, chunk = { '' }, count + 1
  while left > 0 and budget > 0 do
    local places = redis.call('ZRANGEBYLEX', keys[TERMS], '(' .. hashes[1] .. after,
      '(' .. hashes[1] .. before, 'LIMIT', 0, math.min(chunk, budget))
    for i, member in ipairs(places) do places[i] = member:sub(HASH_SIZE + 1) end
    after, left, budget, chunk = places[#places], left - #places, budget - #places, CHUNK
    for i = 2, #hashes do places = those_with(keys, hashes[i], places) end
    for _, place in ipairs(places) do
      if #reply > count then
        reply[1] = reply[#reply]
        return reply
      end
      reply[#reply + 1] = place
    end
  end
  if left > 0 then reply[1] = after end
  return reply
end, { 'no-writes' })

-- Arguments: epoch, position, count. A position above the last was lost in a failover.
register('ended', function(keys, args)
  local state = redis.call('HMGET', keys[STATE], 'first', 'last')
  local epoch, last = tonumber(state[1]) or 0, tonumber(state[2]) or 0
  local after = tonumber(args[1]) == epoch and math.min(tonumber(args[2]), last) or 0
  local found = redis.call('ZRANGE', keys[ENDED], after + 1, '+inf', 'BYSCORE', 'LIMIT', 0, args[3],
    'WITHSCORES')
  for i = 2, #found, 2 do found[i] = tonumber(found[i]) end
  return { epoch, after, unpack(found) }
end, { 'no-writes' })
