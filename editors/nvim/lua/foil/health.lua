local M = {}

function M.check()
  vim.health.start("foil")
  if vim.fn.has("nvim-0.12") == 0 then
    return vim.health.error("foil needs Neovim 0.12 or later.")
  end

  local path, message = require("foil.program").find()
  if path then
    vim.health.ok(("%s at %s"):format(message, path))
  else
    vim.health.error(message)
  end

  if vim.filetype.match({ filename = "problem.foil" }) == "foil" then
    vim.health.ok("`.foil` files have the file type `foil`.")
  else
    vim.health.error("`.foil` files are not recognised.", 'Call require("foil").setup().')
  end

  local client = vim.lsp.get_clients({ name = "foil" })[1]
  if client then
    vim.health.ok(("The server is running, with %d buffer(s)."):format(vim.tbl_count(client.attached_buffers)))
  else
    vim.health.info("The server is not running. It starts when a `.foil` file is opened.")
  end
end

return M
