-- Runs the scenarios whose names contain the argument, or all:
--   FOIL_PROGRAM=target/debug/foil nvim --clean -l editors/nvim/test/run.lua [NAME]

local folder = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = folder .. "/?.lua;" .. package.path
local Editor = require("editor")

local passed, failed = 0, 0

local function test(name, files, scenario)
  if not name:find(arg[1] or "", 1, true) then
    return
  end
  local editor = Editor.start(files)
  local ok, failure = xpcall(scenario, debug.traceback, editor)
  editor:stop()
  io.write(ok and "ok      " or "FAILED  ", name, "\n", ok and "" or failure .. "\n")
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
  end
end

for _, file in ipairs(vim.fn.glob(folder .. "/*_test.lua", true, true)) do
  dofile(file)(test)
end
io.write(("neovim: %d passed, %d failed\n"):format(passed, failed))
assert(failed == 0 and passed > 0, "The Neovim scenarios did not pass")
