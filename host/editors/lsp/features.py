"""Each method of the protocol, and what answers it."""

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from host.editors.lsp import answers
from host.editors.lsp.documents import Document, path_for
from host.editors.lsp.problems import FIND_BUGS
from host.editors.lsp.server import Tick32Server
from host.editors.lsp.text import EditorText

_ACTIONS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Source]


def make_server() -> Tick32Server:
    server = Tick32Server()
    _follow_documents(server)
    _answer_about_places(server)
    _answer_about_programs(server)

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        server.tidy_up()

    return server


def _follow_documents(server: Tick32Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        text = EditorText(item.text, server.encoding)
        path = path_for(item.uri, server.roots)
        server.put(item.uri, Document(item.uri, path, item.version, text))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := server.opened.get(params.text_document.uri):
            text = document.text
            for change in params.content_changes:
                text = text.changed(change)
            version = params.text_document.version
            server.put(document.uri, document._replace(version=version, text=text))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.put(params.text_document.uri, None)


def _answer_about_places(server: Tick32Server) -> None:
    ask, shelf = server.ask, server.shelf

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        can = server.client_capabilities.text_document
        formats = (can and can.hover and can.hover.content_format) or ()
        is_markdown = types.MarkupKind.Markdown in formats
        return await ask(
            params.text_document.uri, lambda it: answers.hover(it, params.position, is_markdown)
        )

    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["."])
    )
    async def completion(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        if not (document := server.opened.get(params.text_document.uri)):
            return None
        # More typing does not spoil the answer: the editor narrows it down.
        return await server.work(
            lambda now: answers.completions(shelf.lately(now, document), params.position)
        )

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        return await ask(
            params.text_document.uri, lambda it: answers.definition(it, params.position)
        )

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        with_definition = params.context.include_declaration
        return await ask(
            params.text_document.uri,
            lambda it: answers.references(shelf, it, params.position, with_definition),
        )

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        return await ask(
            params.text_document.uri, lambda it: answers.renamed_range(it, params.position)
        )

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        return await ask(
            params.text_document.uri,
            lambda it: answers.rename(shelf, it, params.position, params.new_name),
        )

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_ACTIONS))
    async def code_action(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        return await ask(params.text_document.uri, lambda it: server.problems.actions(it, params))


def _answer_about_programs(server: Tick32Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hint(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        return await server.ask(
            params.text_document.uri, lambda it: answers.cycle_hints(it, params.range)
        )

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def document_symbol(
        params: types.DocumentSymbolParams,
    ) -> list[types.SymbolInformation] | None:
        return await server.ask(params.text_document.uri, answers.document_symbols)

    @server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbol(
        params: types.WorkspaceSymbolParams,
    ) -> list[types.SymbolInformation]:
        return await server.work(
            lambda now: answers.workspace_symbols(server.shelf, now, params.query)
        )

    @server.command(FIND_BUGS)
    async def find_bugs(*arguments: str) -> str:
        match arguments:
            case (str(uri),):
                return await server.find_bugs(uri)
        raise JsonRpcInvalidParams(f"{FIND_BUGS} takes one argument, the URI of a document")
