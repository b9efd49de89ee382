-- A session in Neovim, whose own client talks to vmlsp. It writes what it saw as JSON.
local seen = {}

local function wait(what, is_done)
  assert(vim.wait(60000, is_done, 10), "waited in vain for " .. what)
end

local function marked()
  return vim.tbl_map(function(it)
    return it.code .. " " .. vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function choose(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(it) return it.title:find(title) end })
end

local capabilities = vim.lsp.protocol.make_client_capabilities()
capabilities.general.positionEncodings = { arg[2] }
vim.cmd.edit(vim.fn.fnameescape(arg[3]))
vim.lsp.start({ cmd = { arg[1], "-m", "host.cli.vmlsp" }, capabilities = capabilities })
wait("an error", function() return #marked() > 0 end)
seen.encoding, seen.errors = vim.lsp.get_clients()[1].offset_encoding, marked()

vim.fn.search("mov")
choose("mv")
wait("the fix", function() return #marked() == 0 end)

vim.lsp.inlay_hint.enable()
wait("hints", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label

vim.fn.search("größe")
vim.lsp.buf.rename("size")
wait("the new name", function() return vim.fn.search("size", "n") > 0 end)
vim.cmd("silent wall")

choose("Find bugs")
wait("a finding", function() return vim.iter(marked()):any(function(it) return it:find("^fault") end) end)
seen.findings = marked()

vim.fn.cursor(1, 1)
vim.fn.search("size")
vim.lsp.buf.definition()
wait("the definition", function() return vim.fn.expand("%:t") == "part.s" end)
seen.definition = vim.fn.expand("<cword>")

vim.fn.writefile({ vim.json.encode(seen) }, arg[4])
