-- Usage: nvim --clean --headless -n -l neovim.lua BINARY SCRATCH
-- Each test starts where the last one ended.
local binary, scratch = assert(arg[1]), assert(arg[2])
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local repository = scratch .. "/tide chart"
local LIST = repository .. "/specs/a/tasks.md"
local JSON = repository .. "/specs/a/tasks.json"
local STALE = repository .. "/.kiro/specs/moon/tasks.md"
local TIMEOUT = 60000

local function run(command)
  local result = vim.system(command):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

-- Gives what the condition gave.
local function wait_for(what, condition)
  local value
  local function holds()
    value = condition()
    return value and true or false
  end
  if not vim.wait(TIMEOUT, holds, 10) then
    error(("gave up waiting for %s; diagnostics: %s"):format(what, vim.inspect(vim.diagnostic.get())), 2)
  end
  return value
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function read(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

-- Changes a file on disk, as an agent would.
local function replace(path, old, new)
  local text, count = read(path):gsub(vim.pesc(old), new, 1)
  assert(count == 1, path .. " lacks " .. old)
  vim.fn.writefile(vim.split(text, "\n"), path)
end

-- Lines are counted from 1 here, and columns from 0.
local function finding(path, rule, line)
  return vim.iter(vim.diagnostic.get(vim.fn.bufadd(path))):find(function(diagnostic)
    return diagnostic.code == rule and diagnostic.lnum == line - 1
  end)
end

local function expect_finding(path, rule, line)
  return wait_for(rule, function()
    return finding(path, rule, line)
  end)
end

local function expect_no_finding(path, rule, line)
  wait_for(rule .. " to clear", function()
    return not finding(path, rule, line)
  end)
end

local function open(path, line, column)
  vim.cmd.drop(vim.fn.fnameescape(path))
  wait_for("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end)
  vim.api.nvim_win_set_cursor(0, { line, column })
end

local function expect_hover(pattern)
  vim.lsp.buf.hover()
  local window = wait_for("a hover", function()
    local preview = vim.b.lsp_floating_preview
    return preview and vim.api.nvim_win_is_valid(preview) and preview
  end)
  local text = text_of(vim.api.nvim_win_get_buf(window))
  assert(text:find(pattern), text)
  vim.api.nvim_win_close(window, true)
end

local function expect_definition(path, line)
  vim.lsp.buf.definition()
  wait_for("a jump to " .. path, function()
    return vim.api.nvim_buf_get_name(0) == path and vim.fn.line(".") == line
  end)
end

-- Opens the menu of quick fixes. Gives its actions, and a function that takes one by its number.
local function offer()
  local entries, choose
  vim.ui.select = function(given, _, on_choice)
    entries, choose = given, on_choice
  end
  vim.lsp.buf.code_action({ context = { only = { "quickfix" } } })
  wait_for("a quick fix", function()
    return entries
  end)
  local actions = vim.tbl_map(function(entry)
    return entry.action
  end, entries)
  return actions, function(number)
    choose(entries[number], number)
  end
end

local function test(name, body)
  body()
  io.write("Neovim: ", name, ": ok\n")
end

run({ here .. "/make-repository", binary, repository })

-- The set-up comes from the manual, so that what users paste is what is tested.
assert(loadstring(assert(read(here .. "/../../docs/editors.md"):match("```lua\n(.-)```"))))()
local exit_code
vim.lsp.config("taskdrift", {
  cmd = { binary, unpack(vim.lsp.config.taskdrift.cmd, 2) },
  on_exit = function(code)
    exit_code = code
  end,
})

test("a closed stale list is shown", function()
  open(repository .. "/README.md", 1, 0)
  expect_finding(STALE, "unticked-work", 3)
  expect_finding(STALE, "unticked-work", 4)
  assert(not finding(STALE, "unticked-work", 5), "a task with no evidence is marked")
  assert(vim.fn.bufloaded(STALE) == 0)
end)

test("a closed file follows the disk", function()
  replace(LIST, "[ ] 2.", "[x] 2.")
  expect_finding(LIST, "drift-status", 4)
  replace(LIST, "[x] 2.", "[ ] 2.")
  expect_no_finding(LIST, "drift-status", 4)
  assert(vim.fn.bufloaded(LIST) == 0)
end)

test("hover and definition", function()
  open(STALE, 4, 10)
  expect_hover("almanac%.py.*added in %x+")
  open(STALE, 3, 19)
  expect_hover("phases%.py has 1 line")
  expect_definition(repository .. "/src/phases.py", 1)
  -- Each end of the range `Tasks 1-2`.
  open(STALE, 6, 22)
  expect_definition(STALE, 3)
  open(STALE, 6, 24)
  expect_hover("Create src/almanac")
  expect_definition(STALE, 4)
end)

test("a task is ticked from its evidence", function()
  open(STALE, 4, 19)
  local actions, take = offer()
  local number, action = vim.iter(ipairs(actions)):find(function(_, one)
    return one.title == "Tick this task"
  end)
  assert(action and not action.isPreferred, vim.inspect(actions))
  take(number)
  wait_for("the tick", function()
    return text_of(0):find("%[ %] 1%..*%[x%] 2%..*%[ %] 3%.")
  end)
  expect_no_finding(STALE, "unticked-work", 4)
end)

test("a hover on a finding gives its rule's page", function()
  open(LIST, 3, 3)
  vim.api.nvim_buf_set_text(0, 2, 3, 2, 4, { "x" })
  local drift = expect_finding(LIST, "drift-status", 3)
  assert(drift.source == "taskdrift" and drift.severity == vim.diagnostic.severity.ERROR, vim.inspect(drift))
  open(LIST, 3, drift.col)
  expect_hover("Why it matters")
end)

test("a fix keeps a change that came after its offer", function()
  local actions, take = offer()
  assert(actions[1].isPreferred, vim.inspect(actions))
  -- This moves every line that the fix must edit.
  replace(JSON, "{\n", '{\n  "owner": "agent",\n')
  take(1)
  expect_no_finding(LIST, "drift-status", 3)
  local buffer = vim.fn.bufadd(JSON)
  assert(vim.bo[buffer].modified, "the fix did not edit the buffer of tasks.json")
  local json = vim.json.decode(text_of(buffer))
  assert(json.owner == "agent" and json.tasks[1].status == "pass", text_of(buffer))
  assert(text_of(0):find("- [x] 1.", 1, true), text_of(0))
end)

test("the server exits, and has written no file", function()
  vim.lsp.get_clients()[1]:stop()
  wait_for("the server to exit", function()
    return exit_code
  end)
  assert(exit_code == 0, "the server exited with " .. exit_code)
  replace(JSON, '  "owner": "agent",\n', "")
  local changes = run({ "git", "-C", repository, "status", "--porcelain", "--ignored" })
  assert(changes == "", "files were written:\n" .. changes)
end)
