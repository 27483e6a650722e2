-- Compares, audits and changes some keys: all of them, or none. Returns 1, or 0 if a key is not as expected.
-- KEYS[1] is the audit's list. For each further key, ARGV has what is expected there, what is to be there, its
-- time-to-live in milliseconds (-1 for none, or "keep") and its audit entry. What is at a key is given as a type, a
-- count, and that many items: a string's value, or a hash's names and values in turn.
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

local function holds(key, expected)
  if redis.call('TYPE', key).ok ~= expected.type then return false end
  if expected.type == 'string' then return redis.call('GET', key) == expected[1] end
  for i = 1, #expected, 2 do
    if redis.call('HGET', key, expected[i]) ~= expected[i + 1] then return false end
  end
  return redis.call('HLEN', key) * 2 == #expected
end

local commands = {}
for k = 2, #KEYS do
  local key, expected, wanted, ttl = KEYS[k], shape(), shape(), take()
  if not holds(key, expected) then return 0 end
  ttl = ttl == 'keep' and redis.call('PTTL', key) or tonumber(ttl)
  table.insert(commands, {'RPUSH', KEYS[1], take()})
  if wanted.type == 'string' then
    table.insert(commands, {'SET', key, wanted[1]})
  else
    table.insert(commands, {'DEL', key})
    for i = 1, #wanted, 2 do table.insert(commands, {'HSET', key, wanted[i], wanted[i + 1]}) end
  end
  if #wanted > 0 and ttl >= 0 then table.insert(commands, {'PEXPIRE', key, string.format('%d', math.max(ttl, 1))}) end
end

-- A script is never rolled back, so nothing may fail after the first write. That one is to the audit.
for _, command in ipairs(commands) do
  if not redis.acl_check_cmd(unpack(command)) then
    return redis.error_reply('NOPERM this user may not run ' .. command[1] .. ' on ' .. command[2])
  end
end
for _, command in ipairs(commands) do redis.call(unpack(command)) end
return 1
