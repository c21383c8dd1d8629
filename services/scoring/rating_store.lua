-- One game's ratings, all in one slot, so that a match changes all of its players or none.
-- Every function is given these keys, which docs/storage.md describes, and then each player's
-- `history` and `erased`.
local PLAYERS, BOARD, COUNTED, HIDDEN, GUESTS, NO_GUESTS, PEAKS, STATE = 1, 2, 3, 4, 5, 6, 7, 8
local HISTORY, ERASED = 9, 10

-- Equal results can give ratings that differ in the last bits, as sums depend on the order of seats.
local TIE = 1e-9
local PEAKS_MAX, PEAK_SIZE = 8, 16
-- A page ends early once it has passed over this many players.
local SKIPS_MAX = 1000

-- The boards. NO_GUESTS is BOARD less GUESTS, and is kept only while some guest is known.

local function has_guests(keys)
  return redis.call('EXISTS', keys[GUESTS]) == 1
end

local function board_of(keys, shows_guests)
  return keys[shows_guests == '0' and has_guests(keys) and NO_GUESTS or BOARD]
end

local function rebuild_no_guests(keys)
  redis.call('ZDIFFSTORE', keys[NO_GUESTS], 2, keys[BOARD], keys[GUESTS])
end

local function note_guest(keys, player)
  local is_first = not has_guests(keys)
  redis.call('SADD', keys[GUESTS], player)
  if is_first then rebuild_no_guests(keys) end
  redis.call('ZREM', keys[NO_GUESTS], player)
end

-- As text, or nil before the first rated match.
local function rating_of(keys, player)
  local rating = redis.call('ZSCORE', keys[BOARD], player) or redis.call('HGET', keys[HIDDEN], player)
  return rating ~= '' and rating or nil
end

local function take_off(keys, player)
  redis.call('ZREM', keys[BOARD], player)
  redis.call('ZREM', keys[NO_GUESTS], player)
end

local function put_on(keys, player, rating)
  redis.call('ZADD', keys[BOARD], rating, player)
  if has_guests(keys) and redis.call('SISMEMBER', keys[GUESTS], player) == 0 then
    redis.call('ZADD', keys[NO_GUESTS], rating, player)
  end
end

local function hide(keys, player, rating)
  redis.call('HSET', keys[HIDDEN], player, rating or '')
  take_off(keys, player)
end

local function place_of(board, rating)
  return redis.call('ZCOUNT', board, string.format('(%.17g', rating + TIE), '+inf') + 1
end

-- Peaks say how high a player has stood since any earlier moment. Each change of a rating takes the
-- next serial number. A player's peaks are pairs of a serial and the rating that was left then,
-- oldest first. A pair that a later one equals or exceeds is dropped, so the ratings descend.

local function note_peak(keys, player, rating)
  local peaks = redis.call('HGET', keys[PEAKS], player) or ''
  while #peaks > 0 and struct.unpack('<d', peaks, #peaks - 7) <= rating do
    peaks = peaks:sub(1, -PEAK_SIZE - 1)
  end
  if #peaks == PEAKS_MAX * PEAK_SIZE then
    -- The oldest two become one, with the later serial and the higher rating.
    peaks = peaks:sub(17, 24) .. peaks:sub(9, 16) .. peaks:sub(33)
  end
  local serial = redis.call('HINCRBY', keys[STATE], 'serial', 1)
  redis.call('HSET', keys[PEAKS], player, peaks .. struct.pack('<dd', serial, rating))
end

local function peak_since(peaks, serial)
  for at = 1, #peaks, PEAK_SIZE do
    local left_at, rating = struct.unpack('<dd', peaks, at)
    if left_at > serial then return rating end
  end
end

-- Writing.

-- args: player...
register('read', function(keys, args)
  local records = {}
  for i, player in ipairs(args) do
    records[i] = redis.call('HGET', keys[PLAYERS], player) or ''
  end
  return records
end, {'no-writes'})

local function move(keys, player, rating, was_erased)
  -- An erased player who comes back may have stood anywhere.
  local before = rating_of(keys, player) or was_erased and math.huge
  if before then note_peak(keys, player, tonumber(before)) end
  local is_hidden = redis.call('HEXISTS', keys[HIDDEN], player) == 1
  if is_hidden then hide(keys, player, rating) else put_on(keys, player, rating) end
end

-- args: match, fresh until, ended at, history limit, then for each player: the player, the record
-- as it was read, the new record, the rating, the line of history, and 1 for a guest or else 0.
register('rate', function(keys, args)
  if redis.call('SISMEMBER', keys[COUNTED], args[1]) == 1 then return 'counted' end
  if now_ms() > tonumber(args[2]) then return 'stale' end
  for at = 5, #args, 6 do
    if (redis.call('HGET', keys[PLAYERS], args[at]) or '') ~= args[at + 1] then return 'conflict' end
  end
  redis.call('SADD', keys[COUNTED], args[1])
  -- Ratings that begin here know their guests from the start.
  if redis.call('EXISTS', keys[PLAYERS]) == 0 then redis.call('HSET', keys[STATE], 'searched', 1) end
  for i = 0, (#args - 4) / 6 - 1 do
    local player, _, record, rating, line, is_guest = unpack(args, 5 + 6 * i, 10 + 6 * i)
    local history, erased_ms = keys[HISTORY + 2 * i], redis.call('GET', keys[ERASED + 2 * i])
    if tonumber(erased_ms or 0) < tonumber(args[3]) then
      redis.call('HSET', keys[PLAYERS], player, record)
      if is_guest == '1' then note_guest(keys, player) end
      move(keys, player, rating, erased_ms)
      redis.call('LPUSH', history, line)
      redis.call('LTRIM', history, 0, args[4] - 1)
    end
  end
  return 'counted'
end, {})

-- args: match
register('forget_match', function(keys, args)
  return redis.call('SREM', keys[COUNTED], args[1])
end, {'allow-oom'})

-- args: player, how long to remember the erasure
register('forget_player', function(keys, args)
  for _, hash in ipairs({PLAYERS, HIDDEN, PEAKS}) do redis.call('HDEL', keys[hash], args[1]) end
  take_off(keys, args[1])
  redis.call('SREM', keys[GUESTS], args[1])
  if not has_guests(keys) then redis.call('UNLINK', keys[NO_GUESTS]) end
  redis.call('DEL', keys[HISTORY])
  redis.call('SET', keys[ERASED], string.format('%d', now_ms()), 'PX', args[2])
  return 1
end, {'allow-oom'})

-- Reading. The first argument is 1 if guests are shown, or else 0.

-- The record, the place or 0, and 1 if the player is hidden.
local function standing_of(keys, shows_guests, player)
  local board = board_of(keys, shows_guests)
  local rating = redis.call('ZSCORE', board, player)
  return redis.call('HGET', keys[PLAYERS], player) or '',
    rating and place_of(board, rating) or 0,
    redis.call('HEXISTS', keys[HIDDEN], player)
end

-- args: shows guests, player. Gives the standing, and then the history.
register('player', function(keys, args)
  local record, place, is_hidden = standing_of(keys, args[1], args[2])
  return {record, place, is_hidden, redis.call('LRANGE', keys[HISTORY], 0, -1)}
end, {'no-writes'})

-- args: shows guests, player, 1 to hide them or 0 to put them back. Gives the standing.
register('set_hidden', function(keys, args)
  local player, rating = args[2], rating_of(keys, args[2])
  if args[3] == '1' then
    hide(keys, player, rating)
  elseif redis.call('HDEL', keys[HIDDEN], player) == 1 and rating then
    put_on(keys, player, rating)
  end
  return {standing_of(keys, args[1], player)}
end, {})

-- Whether a line sorts after a cursor. Redis orders ties by their bytes, and Lua's `<` by a locale.
local function is_after(cursor, rating, player)
  if rating ~= cursor.rating then return rating < cursor.rating end
  for i = 1, #player do
    if player:byte(i) ~= cursor.player:byte(i) then return player:byte(i) < cursor.player:byte(i) end
  end
  return false
end

-- The index of the first line after a cursor, whose own player may have moved.
local function index_after(board, cursor)
  local low = redis.call('ZCOUNT', board, string.format('(%.17g', cursor.rating), '+inf')
  local high = redis.call('ZCOUNT', board, string.format('%.17g', cursor.rating), '+inf')
  while low < high do
    local middle = math.floor((low + high) / 2)
    local player = redis.call('ZREVRANGE', board, middle, middle)[1]
    if is_after(cursor, cursor.rating, player) then high = middle else low = middle + 1 end
  end
  return low
end

-- Whether the player has stood at or before one of the cursors since its page was read.
local function was_passed(keys, cursors, player)
  local peaks = #cursors > 0 and redis.call('HGET', keys[PEAKS], player) or ''
  for _, cursor in ipairs(cursors) do
    local peak = peak_since(peaks, cursor.serial)
    if peak and not is_after(cursor, peak, player) then return true end
  end
  return false
end

-- Gives the player, record and place of each line. If there is more, the next cursor's serial,
-- rating and player follow.
local function read_page(keys, board, index, size, cursors)
  local lines, skips, last = {}, 0, {}
  while true do
    local found = redis.call('ZREVRANGE', board, index, index + size, 'WITHSCORES')
    if #found == 0 then return {lines} end
    for at = 1, #found, 2 do
      local player, rating = found[at], tonumber(found[at + 1])
      local record = not was_passed(keys, cursors, player) and redis.call('HGET', keys[PLAYERS], player)
      if (record and #lines == size) or skips == SKIPS_MAX then
        return {lines, tonumber(redis.call('HGET', keys[STATE], 'serial') or 0), last.text, last.player}
      end
      index = index + 1
      local place = rating == last.rating and last.place
        or last.rating and last.rating > rating + TIE and index
        or place_of(board, rating)
      last = {player = player, rating = rating, text = found[at + 1], place = place}
      if record then lines[#lines + 1] = {player, record, place} else skips = skips + 1 end
    end
  end
end

-- args: shows guests, size, the first index, then each cursor's serial, rating and player, oldest
-- first. If there are cursors, the page begins after the last.
register('leaders', function(keys, args)
  local board, cursors = board_of(keys, args[1]), {}
  for at = 4, #args, 3 do
    cursors[#cursors + 1] =
      {serial = tonumber(args[at]), rating = tonumber(args[at + 1]), player = args[at + 2]}
  end
  local first = #cursors > 0 and index_after(board, cursors[#cursors]) or tonumber(args[3])
  return read_page(keys, board, first, tonumber(args[2]), cursors)
end, {'no-writes'})

-- args: shows guests, size, player
register('leaders_around', function(keys, args)
  local board, size = board_of(keys, args[1]), tonumber(args[2])
  local index = redis.call('ZREVRANK', board, args[3])
  if not index then return 'absent' end
  local first = math.min(index - math.floor(size / 2), redis.call('ZCARD', board) - size)
  return read_page(keys, board, math.max(first, 0), size, {})
end, {'no-writes'})

-- The search for guests: see guest_search.h.

-- args: SSCAN's cursor. Gives the next cursor and some matches, unless the search has been made.
register('matches_to_search', function(keys, args)
  if redis.call('HEXISTS', keys[STATE], 'searched') == 1 then return {'0', {}} end
  return redis.call('SSCAN', keys[COUNTED], args[1], 'COUNT', 100)
end, {'no-writes'})

-- args: player...
register('note_guests', function(keys, args)
  for _, player in ipairs(args) do
    if redis.call('HEXISTS', keys[PLAYERS], player) == 1 then note_guest(keys, player) end
  end
  return 1
end, {})

-- args: shows guests, 1 if every match has been searched. Release 0.1.0 changes only BOARD, and may
-- have run beside this one, so a copy that is to read NO_GUESTS makes it afresh.
register('end_search', function(keys, args)
  if args[2] == '1' then redis.call('HSET', keys[STATE], 'searched', 1) end
  if args[1] == '0' and has_guests(keys) then rebuild_no_guests(keys) end
  return 1
end, {})
