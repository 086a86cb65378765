-- Wires Neovim's commands to the language server, which holds all the logic.

local M = {}

---@param name string
---@param command string The server's command.
---@param opts vim.api.keyset.user_command
local function problem_command(name, command, opts)
  vim.api.nvim_create_user_command(name, function(call)
    require("foil.server").run(command, call.fargs[1])
  end, opts)
end

--- Safe to call again: options that are left out keep their values.
---@param opts? foil.Options
function M.setup(opts)
  if vim.fn.has("nvim-0.12") == 0 then
    return vim.notify_once("foil needs Neovim 0.12 or later.", vim.log.levels.ERROR)
  end
  require("foil.options").set(opts)
  vim.filetype.add({ extension = { foil = "foil" } })

  problem_command("FoilLearn", "foil.learn", { nargs = "?", desc = "Learn rules for every target, or for NAME/ARITY" })
  problem_command("FoilCancel", "foil.cancel", { desc = "Stop learning in this file" })
  problem_command("FoilEvaluate", "foil.evaluate", { nargs = "?", desc = "Score the rules in this file" })
  problem_command("FoilReport", "foil.report", { desc = "Open the report on this file" })
  vim.api.nvim_create_user_command("FoilImport", function(call)
    require("foil.import").run(call.args)
  end, { nargs = 1, complete = "file", desc = "Create a .foil file from a table, a database or another problem" })

  local group = vim.api.nvim_create_augroup("foil", {})
  vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
    group = group,
    -- By then the buffer has its file type.
    callback = vim.schedule_wrap(function(event)
      require("foil.server").adopt(event.buf)
    end),
  })
  vim.api.nvim_create_autocmd("FileType", {
    group = group,
    pattern = "foil",
    callback = function(event)
      require("foil.server").start(event.buf)
    end,
  })
end

return M
