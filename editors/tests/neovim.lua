-- Usage: nvim --clean --headless -n -l neovim.lua BINARY SCRATCH
local binary, scratch = assert(arg[1]), assert(arg[2])
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local repository = scratch .. "/tide chart"

local function run(command)
  local result = vim.system(command):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

local function wait_for(what, condition)
  if not vim.wait(20000, condition, 10) then
    error(("gave up waiting for %s; diagnostics: %s"):format(what, vim.inspect(vim.diagnostic.get())), 2)
  end
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

run({ here .. "/make-repository", binary, repository })

-- The set-up comes from the manual, so that what users paste is what is tested.
local manual = table.concat(vim.fn.readfile(here .. "/../../docs/editors.md"), "\n")
assert(loadstring(assert(manual:match("```lua\n(.-)```"))))()
local exit_code
vim.lsp.config("taskdrift", {
  cmd = { binary, unpack(vim.lsp.config.taskdrift.cmd, 2) },
  on_exit = function(code)
    exit_code = code
  end,
})

vim.cmd.edit(vim.fn.fnameescape(repository .. "/specs/a/tasks.md"))
local markdown = vim.api.nvim_get_current_buf()
wait_for("the server", function()
  return #vim.lsp.get_clients({ bufnr = markdown }) == 1
end)
local client = vim.lsp.get_clients()[1]

vim.api.nvim_buf_set_text(markdown, 2, 3, 2, 4, { "x" })
local drift
wait_for("drift-status", function()
  drift = vim.iter(vim.diagnostic.get(markdown)):find(function(diagnostic)
    return diagnostic.code == "drift-status"
  end)
  return drift ~= nil
end)
assert(drift.source == "taskdrift" and drift.lnum == 2, vim.inspect(drift))
assert(drift.severity == vim.diagnostic.severity.ERROR, vim.inspect(drift))

-- Stands in for the user, who takes the first entry of the menu.
local chosen
vim.ui.select = function(entries, _, choose)
  chosen = entries[1].action
  choose(entries[1], 1)
end
vim.api.nvim_win_set_cursor(0, { drift.lnum + 1, drift.col })
vim.lsp.buf.code_action({ context = { only = { "quickfix" } } })
wait_for("a quick fix", function()
  return chosen ~= nil
end)
assert(chosen.kind == "quickfix" and not vim.startswith(chosen.title, "Ignore"), vim.inspect(chosen))
wait_for("the diagnostics to clear", function()
  return #vim.diagnostic.get() == 0
end)

local json = vim.fn.bufadd(repository .. "/specs/a/tasks.json")
assert(vim.bo[json].modified, "the fix did not edit the buffer of tasks.json")
assert(vim.json.decode(text_of(json)).tasks[1].status == "pass", text_of(json))
assert(vim.bo[markdown].modified and text_of(markdown):find("- [x] 1.", 1, true), text_of(markdown))

client:stop()
wait_for("the server to exit", function()
  return exit_code ~= nil
end)
assert(exit_code == 0, "the server exited with " .. exit_code)

local changes = run({ "git", "-C", repository, "status", "--porcelain", "--ignored" })
assert(changes == "", "files were written:\n" .. changes)
io.write("Neovim: ok\n")
