-- Short-term entries, named by their live key whether or not they are retired.
-- ARGV[1] chooses the function. Only `write` changes anything.
local RETIRED = 'novaberg_admin:retired:'
local FIELDS = cjson.decode(ARGV[2])
local CURATED = cjson.decode(ARGV[3])

-- A write by Novaberg to a retired entry leaves a stub under the live key, which doesn't count.
local function locate(key)
  local retired = RETIRED .. key
  if redis.call('EXISTS', retired) == 1 and redis.pcall('HEXISTS', key, FIELDS[1]) ~= 1 then
    return retired
  end
  return key
end

local function digest(name, values)
  local parts = {name}
  for index, value in ipairs(values) do parts[index + 1] = value or '\1' end
  return redis.sha1hex(table.concat(parts, '\0'))
end

local function curated(name)
  return digest(name, redis.call('HMGET', name, unpack(CURATED)))
end

local function state(name)
  local values = redis.call('HMGET', name, unpack(FIELDS))
  local expiry = redis.call('PEXPIRETIME', name)
  return digest(name .. expiry, values), expiry, values
end

local function is_hash(name)
  return redis.call('TYPE', name).ok == 'hash'
end

local functions = {}

function functions.scan(cursor)
  local page = redis.call('SCAN', cursor, 'MATCH', '*kzg:*', 'COUNT', 500, 'TYPE', 'hash')
  local digests = {}
  for _, name in ipairs(page[2]) do
    local key = name:sub(1, #RETIRED) == RETIRED and name:sub(#RETIRED + 1) or name
    local whole, _, values = state(name)
    local is_live = key == name and values[1]
    if is_live or locate(key) == name then
      digests[#digests + 1] = key
      digests[#digests + 1] = whole
    end
  end
  return {page[1], digests}
end

function functions.read(keys)
  local found = {}
  for _, key in ipairs(cjson.decode(keys)) do
    local name = locate(key)
    if is_hash(name) then
      local whole, expiry, values = state(name)
      found[#found + 1] = {key, name == key and 1 or 0, whole, curated(name), expiry, values}
    end
  end
  return found
end

-- All or nothing. Time stands still in a script, so no entry expires between check and write.
function functions.write(json)
  local edits = cjson.decode(json)
  for _, edit in ipairs(edits) do
    edit.name = locate(edit.key)
    if not is_hash(edit.name) or curated(edit.name) ~= edit.expected then return 0 end
  end
  for _, edit in ipairs(edits) do
    for field, value in pairs(edit.fields) do
      if value == cjson.null then
        redis.call('HDEL', edit.name, field)
      else
        redis.call('HSET', edit.name, field, value)
      end
    end
    if edit.active ~= cjson.null then
      local target = edit.active and edit.key or RETIRED .. edit.key
      if target ~= edit.name and is_hash(edit.name) then redis.call('RENAME', edit.name, target) end
    end
  end
  return 1
end

return functions[ARGV[1]](ARGV[4])
