-- Redis does not roll back, so each function checks everything before its first write.
-- A queue's score is four times a time in milliseconds, plus these flags.
local IN_LOBBY, CLAIMED = 1, 2

local NO_TAG = '\0\0\0\0\0\0\0\0'
local CONFLICT, OUTAGE, LATE, EARLY, MISTIMED, SHIFTED, STEPPED = 1, 2, 3, 4, 5, 6, 7
local OUTAGE_MS = 3000
local OUTAGE_REST_MS = 1000 -- Less than this left of an outage is not worth a log entry.
local OUTAGES_KEPT = 32
local STEP_MS = 500 -- A clock that is out by less is taken to be right.
local LONG_OUTAGE_MS = 60000 -- A longer one may be a wrong clock, and does not count for retention.
-- A shard's `shifts` hash holds each match's shift (see store.h), and this field during a gap in the
-- pulse once a match has been written in it.
local WRITTEN = 'written'
-- A shard's `resting` hash holds, for a match, a character for each seat that is listed as owing nothing.
local ANY_SEAT = 42

local function is_at(log, tag)
  local last = redis.call('LINDEX', log, '-1')
  return (last and string.sub(last, 1, 8) or NO_TAG) == tag
end

-- A pulse is the time of the last beat, then each outage's start and end, newest first.
-- Returns the oldest outage that ended after `seen`, or else the one going on if it matters.
local function unseen_outage(pulse, seen, now, matters)
  local from, to
  for at = 9, #pulse - 15, 16 do
    local start, stop = struct.unpack('<dd', pulse, at)
    if stop - seen < OUTAGE_REST_MS then break end
    if stop <= now + STEP_MS then from, to = math.max(start, seen), stop end
  end
  if from or not matters then return from, to end
  from = math.max(struct.unpack('<d', pulse), seen)
  if now - from > OUTAGE_MS then return from, now end
end

-- A score in the census ends in two flags, as in census.c. A total rises when its flag is first set.
local function enter_stage(census, totals, id, score, game, phase)
  local before, after = (redis.call('ZSCORE', census, id) or 0) % 4, score % 4
  redis.call('ZADD', census, score, id)
  if after % 2 > before % 2 then redis.call('HINCRBY', totals, game .. ':started', 1) end
  if after >= 2 and before < 2 then redis.call('HINCRBY', totals, game .. ':' .. phase, 1) end
end

-- Whether a gap since the last pulse is a step of the clock. A step back shows by itself. A step
-- forward needs a caller who saw the clock leap that far. If another has already written a time from
-- after the leap, moving the deadlines would move that one twice, so the gap is left as an outage.
local function is_step(gap, leap, shifts)
  if gap <= OUTAGE_MS then return gap < -STEP_MS end
  return leap > 0 and gap >= leap - STEP_MS and gap <= leap + OUTAGE_MS and
    redis.call('HEXISTS', shifts, WRITTEN) == 0
end

-- Keys: log, pulse, shifts, due, and as needed outbox, over.
-- Arguments: conditions, id, record, due score.
-- A new stage adds the keys census and totals, and the arguments score, game and phase.
-- News for the deployment's webhook, for which `marks` is 2, then adds the key progress and a position.
-- A seat that may have come to owe something, which is `woken`, adds the key resting instead.
local function commit(keys, args)
  local tag, not_before, not_after, seen, made, lag_max, leap, expected_shift, shift, marks, woken =
    struct.unpack('<c8ddddddddBB', args[1])
  local id, record, due = args[2], args[3], args[4]
  local now = now_ms()
  if not is_at(keys[1], tag) then return { CONFLICT, now } end
  local pulse = redis.call('GET', keys[2])
  local gap = pulse and now - struct.unpack('<d', pulse) or 0
  if is_step(gap, leap, keys[3]) then return { STEPPED, now } end
  local stored_shift = tonumber(redis.call('HGET', keys[3], id)) or 0
  if stored_shift ~= expected_shift then return { SHIFTED, now, stored_shift } end
  if made > 0 and (made > now + STEP_MS or made < now - lag_max) then return { MISTIMED, now } end
  local is_late = not_after > 0 and now > not_after
  if pulse and seen > 0 then
    local from, to = unseen_outage(pulse, seen, now, is_late or not_before > 0)
    if from then return { OUTAGE, now, from, to } end
  end
  if is_late then return { LATE, now } end
  if now < not_before then return { EARLY, now } end

  if not record then return now end
  if record ~= '' then redis.call('RPUSH', keys[1], record) end
  if due == '0' then
    redis.call('ZREM', keys[4], id)
  elseif due ~= '' then
    redis.call('ZADD', keys[4], due, id)
  end
  if woken > 0 then
    local resting = table.remove(keys)
    local seats = redis.call('HGET', resting, id)
    if seats and (woken == ANY_SEAT or string.find(seats, string.char(woken), 1, true)) then
      marks = redis.call('HDEL', resting, id)
    end
  end
  if marks > 0 then redis.call('ZADD', keys[5], now * 4, id) end
  if marks == 2 then redis.call('HSETNX', table.remove(keys), 'deployment:next', table.remove(args)) end
  local count = #keys
  if args[5] then
    enter_stage(keys[count - 1], keys[count], id, args[5], args[6], args[7])
    count = count - 2
  end
  if count == 6 then redis.call('ZADD', keys[6], 'NX', now * 4, id) end
  if shift ~= stored_shift then
    if shift == 0 then redis.call('HDEL', keys[3], id) else redis.call('HSET', keys[3], id, shift) end
  end
  if gap > OUTAGE_MS then redis.call('HSET', keys[3], WRITTEN, 1) end
  return now
end
register('commit', commit, {})
register('check', commit, { 'no-writes' })

-- What `check` would say of many matches, if they had no bounds of time.
-- Keys: some shards' pulses, the same shards' shifts, and each match's log. Arguments: the number of
-- shards, the leap, the size of an id, and each match's packed tag, shard's place, seen and shift.
-- Returns the time, and then the place and the outcome of each match that is not as expected.
register('probe', function(keys, args)
  local now, shards, leap, id_size = now_ms(), tonumber(args[1]), tonumber(args[2]), tonumber(args[3])
  local pulses = redis.call('MGET', unpack(keys, 1, shards))
  local has_shifts = redis.call('EXISTS', unpack(keys, shards + 1, 2 * shards)) > 0
  local call, read, checks = redis.pcall, struct.unpack, args[4]
  local stepped, reply, at = {}, { now }, 1
  for i = 1, shards do
    stepped[i] = pulses[i] and is_step(now - read('<d', pulses[i]), leap, keys[shards + i])
  end
  for place = 1, #keys - 2 * shards do
    -- Tags are compared as two numbers, since making a string of each would cost more.
    local log, stored_low, stored_high, outcome = keys[2 * shards + place], 0, 0, nil
    local low, high, shard, seen, shift, after = read('<I4I4Bi8i8', checks, at)
    local last, pulse = call('LINDEX', log, '-1'), pulses[shard]
    at = after
    -- An error is a table, of length 0. A key of the wrong type thus counts as a changed log.
    if last and #last >= 8 then stored_low, stored_high = read('<I4I4', last) end
    if low ~= stored_low or high ~= stored_high then
      outcome = CONFLICT
    elseif stepped[shard] then
      outcome = MISTIMED
    elseif shift ~= (has_shifts and
        tonumber(call('HGET', keys[shards + shard], string.sub(log, -id_size))) or 0) then
      outcome = SHIFTED
    elseif pulse and #pulse > 8 and seen > 0 and unseen_outage(pulse, seen, now, false) then
      outcome = OUTAGE
    end
    if outcome then reply[#reply + 1], reply[#reply + 2] = place - 1, outcome end
  end
  return reply
end, { 'no-writes' })

-- Keys: log, outbox, resting. Arguments: tag, id, seats.
register('note_resting', function(keys, args)
  if is_at(keys[1], args[1]) then return redis.call('HSET', keys[3], args[2], args[3]) end
  if redis.call('EXISTS', keys[1]) == 0 then return 0 end
  return redis.call('ZADD', keys[2], now_ms() * 4, args[2])
end, {})

-- Keys: log, outbox. Arguments: tag, id.
register('unmark', function(keys, args)
  return is_at(keys[1], args[1]) and redis.call('ZREM', keys[2], args[2]) or 0
end, { 'allow-oom' })

-- Keys: log, outbox. Arguments: tag, id, records.
register('rewrite', function(keys, args)
  local now = now_ms()
  if not is_at(keys[1], args[1]) then return { CONFLICT, now } end
  for i = 3, #args do redis.call('RPUSH', keys[1], args[i]) end
  redis.call('LTRIM', keys[1], 2 - #args, -1)
  redis.call('ZADD', keys[2], now * 4, args[2])
  return now
end, {})

-- Keys: due, outbox, aside. Arguments: id, reason.
register('set_aside', function(keys, args)
  redis.call('ZREM', keys[1], args[1])
  local is_new = redis.call('HSET', keys[3], args[1], args[2])
  if is_new == 1 then redis.call('ZADD', keys[2], now_ms() * 4, args[1]) end
  return is_new
end, { 'allow-oom' })

-- Keys: due, outbox, aside. Arguments: id.
register('put_back', function(keys, args)
  if redis.call('HDEL', keys[3], args[1]) == 0 then return 0 end
  for i = 1, 2 do redis.call('ZADD', keys[i], now_ms() * 4, args[1]) end
  return 1
end, {})

-- Keys: log, outbox. Arguments: id.
register('mark', function(keys, args)
  if redis.call('EXISTS', keys[1]) == 0 then return 0 end
  redis.call('ZADD', keys[2], now_ms() * 4, args[1])
  return 1
end, {})

-- Keys: log, due, outbox, over, aside, progress, census, shifts, failing, resting. Arguments: id.
register('delete', function(keys, args)
  for i = 2, 4 do redis.call('ZREM', keys[i], args[1]) end
  redis.call('HDEL', keys[5], args[1])
  redis.call('HDEL', keys[8], args[1])
  redis.call('HDEL', keys[10], args[1])
  redis.call('ZREM', keys[7], args[1])
  redis.call('ZREM', keys[9], args[1])
  return redis.call('DEL', keys[1], keys[6])
end, { 'allow-oom' })

-- Keys: queue, and the pulse unless the work is safe to do early. Arguments: age, lease, limit, the
-- latest time that the caller would believe. Returns the queue's first score, the lease's score
-- without IN_LOBBY, the time, and then each entry's id and old score.
register('claim', function(keys, args)
  local now = now_ms()
  local pulse = keys[2] and now > tonumber(args[4]) and redis.call('GET', keys[2])
  if pulse and now - struct.unpack('<d', pulse) > OUTAGE_MS then return { 0, 0, now } end
  local cutoff = now - args[1]
  local lease = (cutoff + args[2]) * 4 + CLAIMED
  local found = redis.call('ZRANGE', keys[1], '-inf', cutoff * 4 + 3, 'BYSCORE', 'LIMIT', 0, args[3],
    'WITHSCORES')
  local reply, leases = { 0, lease, now }, {}
  for i = 1, #found, 2 do
    local id, score = found[i], tonumber(found[i + 1])
    leases[i], leases[i + 1] = lease + score % (2 * IN_LOBBY), id
    reply[i + 3], reply[i + 4] = id, score
  end
  if #leases > 0 then redis.call('ZADD', keys[1], unpack(leases)) end
  reply[1] = tonumber(redis.call('ZRANGE', keys[1], 0, 0, 'WITHSCORES')[2]) or 0
  return reply
end, { 'allow-oom' })

-- Keys: queues. Returns the first score of each, or 0. Those left out at the end are 0 too.
register('peek', function(keys)
  local scores = {}
  if redis.call('EXISTS', unpack(keys)) == 0 then return scores end
  for i = 1, #keys do scores[i] = tonumber(redis.pcall('ZRANGE', keys[i], '0', '0', 'WITHSCORES')[2]) or 0 end
  return scores
end, { 'no-writes' })

-- Keys: queue. Arguments: id, the lease's score, the new score or 0.
register('settle', function(keys, args)
  if tonumber(redis.call('ZSCORE', keys[1], args[1])) ~= tonumber(args[2]) then return 0 end
  if args[3] == '0' then return redis.call('ZREM', keys[1], args[1]) end
  redis.call('ZADD', keys[1], args[3], args[1])
  return 1
end, { 'allow-oom' })

local function without_shortest(outages)
  local shortest, least
  for at = 1, #outages - 15, 16 do
    local start, stop = struct.unpack('<dd', outages, at)
    if not least or stop - start <= least then shortest, least = at, stop - start end
  end
  return string.sub(outages, 1, shortest - 1) .. string.sub(outages, shortest + 16)
end

-- Runs a command on a list of any length, a part at a time.
local function call_in_parts(command, key, list)
  for i = 1, #list, 1000 do redis.call(command, key, unpack(list, i, math.min(i + 999, #list))) end
end

-- Gives each entry of a queue, from the score `least` on, the score that `move(id, score)` returns.
local function rescore(queue, least, move)
  local all = redis.call('ZRANGE', queue, least, '+inf', 'BYSCORE', 'WITHSCORES')
  for i = 1, #all, 2 do all[i], all[i + 1] = move(all[i], tonumber(all[i + 1])), all[i] end
  call_in_parts('ZADD', queue, all)
end

local function move_endings(over, by, now)
  rescore(over, '-inf', function(_, score) return math.min(score + by * 4, now * 4) end)
end

-- Adds a step to the shift and the due time of every match that is not over, and ends the leases.
-- A step that undoes an earlier one leaves no shift, although neither was measured exactly.
local function shift_matches(shifts, due, by, now)
  local stored, old, changed, undone = redis.call('HGETALL', shifts), {}, {}, { WRITTEN }
  for i = 1, #stored, 2 do old[stored[i]] = tonumber(stored[i + 1]) end
  rescore(due, '-inf', function(id, score)
    local before = old[id] or 0
    local after = before + by
    if before * by < 0 and math.abs(after) <= math.min(OUTAGE_MS, math.abs(by) / 2) then
      after, undone[#undone + 1] = 0, id
    else
      changed[#changed + 1] = id
      changed[#changed + 1] = after
    end
    if score % 4 >= CLAIMED then return now * 4 + score % 4 end
    return score + (after - before) * 4
  end)
  call_in_parts('HSET', shifts, changed)
  call_in_parts('HDEL', shifts, undone)
end

-- The outages moved by `by`, without any that would end in the future.
local function moved_outages(outages, by, now)
  local kept = ''
  for at = 1, #outages - 15, 16 do
    local start, stop = struct.unpack('<dd', outages, at)
    if stop + by <= now + STEP_MS then kept = kept .. struct.pack('<dd', start + by, stop + by) end
  end
  return kept
end

-- Only release 0.1.0 leaves an outage in the future, when it pulses after a step back.
local function is_ahead(outages, now)
  return #outages >= 16 and struct.unpack('<d', outages, 9) > now + STEP_MS
end

-- Keys: pulse, shifts, due, outbox, over. Arguments: the leap that the caller has seen, and what to do
-- if there was no step: 'nothing', 'beat' unless there is a gap, or 'record' the gap and beat.
-- Returns the time, the step, and the gap if it is long enough for an outage.
local function pulse(keys, args)
  local now = now_ms()
  local stored = redis.call('GET', keys[1]) or struct.pack('<d', now)
  local last, outages = struct.unpack('<d', stored), string.sub(stored, 9)
  local gap = now - last
  local step = is_step(gap, tonumber(args[1]), keys[2]) and gap or 0
  local outage = step == 0 and gap > OUTAGE_MS and gap or 0
  local is_wanted = args[2] == 'record' or (args[2] == 'beat' and outage == 0)
  if step == 0 and not is_wanted then return { now, 0, outage } end

  if step ~= 0 or is_ahead(outages, now) then outages = moved_outages(outages, step, now) end
  if step ~= 0 then
    shift_matches(keys[2], keys[3], step, now)
    rescore(keys[4], now * 4, function() return now * 4 end)
    move_endings(keys[5], step, now)
  elseif outage > 0 then
    if #outages >= OUTAGES_KEPT * 16 then outages = without_shortest(outages) end
    outages = struct.pack('<dd', last, now) .. outages
    redis.call('HDEL', keys[2], WRITTEN)
    if outage > LONG_OUTAGE_MS then move_endings(keys[5], outage, now) end
  end
  redis.call('SET', keys[1], struct.pack('<d', now) .. outages)
  return { now, step, outage }
end
-- A pulse is refused while memory is full, as orders are, so that time is given back too.
register('pulse', pulse, {})
register('follow_step', pulse, { 'allow-oom' })

-- Keys: pulses. Beats them all and returns the time, unless any needs more than a beat. Then it
-- writes nothing and returns 0.
register('pulse_all', function(keys)
  local now, stored, changes = now_ms(), redis.call('MGET', unpack(keys)), {}
  local beat = struct.pack('<d', now)
  for i = 1, #keys do
    if not stored[i] then return 0 end
    local gap, outages = now - struct.unpack('<d', stored[i]), string.sub(stored[i], 9)
    if gap < -STEP_MS or gap > OUTAGE_MS or is_ahead(outages, now) then return 0 end
    changes[2 * i - 1], changes[2 * i] = keys[i], beat .. outages
  end
  redis.call('MSET', unpack(changes))
  return now
end, {})

-- Returns the time, then each live copy's entry and the time of its last beat.
local function members(registry, expiry, now, expire)
  local reply, all = { now }, redis.call('ZRANGE', registry, 0, -1, 'WITHSCORES')
  for i = 1, #all, 2 do
    local beat = tonumber(all[i + 1])
    if math.abs(now - beat) <= expiry then
      reply[#reply + 1] = all[i]
      reply[#reply + 1] = beat
    elseif expire then
      redis.call('ZREM', registry, all[i])
    end
  end
  return reply
end

-- An entry's sixth field is the fingerprint of its copy's secret. The first release has none.
local function has_other_secret(live, fingerprint)
  for i = 2, #live, 2 do
    local other = string.match(live[i], '^' .. string.rep('[^\t]*\t', 5) .. '([^\t]+)\t')
    if other and other ~= fingerprint then return true end
  end
  return false
end

-- Keys: registry, the mark of an unfinished restore. Arguments: expiry, this copy's entry, and until
-- it has joined, its fingerprint. A copy that may not join is missing from the reply.
register('beat', function(keys, args)
  local now = now_ms()
  if args[3] then
    if redis.call('EXISTS', keys[2]) == 1 then return 'restoring' end
    local live = members(keys[1], tonumber(args[1]), now, false)
    if has_other_secret(live, args[3]) then return live end
  end
  redis.call('ZADD', keys[1], now, args[2])
  redis.call('PEXPIRE', keys[1], args[1])
  return members(keys[1], tonumber(args[1]), now, true)
end, { 'allow-oom' })

register('list_copies', function(keys, args)
  return members(keys[1], tonumber(args[1]), now_ms(), false)
end, { 'no-writes' })
