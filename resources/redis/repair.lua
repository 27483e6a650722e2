-- Compares, audits and changes some keys: all of them, or none. Returns 1, or 0 if something is not as expected.
-- KEYS[1] is the audit's list, and ARGV[1] its expected length, or -1 for any. For each further key, ARGV has what is
-- expected there, what is to be there, its time-to-live in milliseconds (-1 for none, or "keep"), when its fields expire,
-- and its audit entry. Three of those are a type, a count, and that many items: a string's value, or names and values in
-- turn.
local at = 0
local function take()
  at = at + 1
  return ARGV[at]
end
local function shape()
  local found = {type = take()}
  for i = 1, tonumber(take()) do found[i] = take() end
  return found
end
local function byName(items)
  local values = {}
  for i = 1, #items, 2 do values[items[i]] = items[i + 1] end
  return values
end

local function holds(key, expected)
  if redis.call('TYPE', key).ok ~= expected.type then return false end
  if expected.type == 'string' then return redis.call('GET', key) == expected[1] end
  for i = 1, #expected, 2 do
    if redis.call('HGET', key, expected[i]) ~= expected[i + 1] then return false end
  end
  return redis.call('HLEN', key) * 2 == #expected
end

local commands = {}
local function add(...) table.insert(commands, {...}) end

-- Only the fields that differ are written, since writing one drops its time-to-live.
local function changeHash(key, old, wanted, expiries)
  local new = byName(wanted)
  for i = 1, #wanted, 2 do
    local field = wanted[i]
    if old[field] ~= new[field] then
      add('HSET', key, field, new[field])
      if expiries[field] then add('HPEXPIREAT', key, expiries[field], 'FIELDS', 1, field) end
    end
  end
  for field in pairs(old) do
    if not new[field] then add('HDEL', key, field) end
  end
end

local auditLength = tonumber(take())
if auditLength >= 0 and redis.call('LLEN', KEYS[1]) ~= auditLength then return 0 end
for k = 2, #KEYS do
  local key, expected, wanted, ttl, expiries = KEYS[k], shape(), shape(), take(), byName(shape())
  if not holds(key, expected) then return 0 end
  ttl = ttl == 'keep' and redis.call('PTTL', key) or tonumber(ttl)
  add('RPUSH', KEYS[1], take())
  if wanted.type == 'string' then
    add('SET', key, wanted[1])
  elseif wanted.type == 'hash' and expected.type == 'hash' then
    changeHash(key, byName(expected), wanted, expiries)
  else
    add('DEL', key)
    changeHash(key, {}, wanted, expiries)
  end
  if #wanted > 0 and ttl >= 0 then add('PEXPIRE', key, string.format('%d', math.max(ttl, 1))) end
end

-- A script is never rolled back, so nothing may fail after the first write. That one is to the audit.
for _, command in ipairs(commands) do
  if not redis.acl_check_cmd(unpack(command)) then
    return redis.error_reply('NOPERM this user may not run ' .. command[1] .. ' on ' .. command[2])
  end
end
for _, command in ipairs(commands) do redis.call(unpack(command)) end
return 1
