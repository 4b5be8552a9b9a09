"""A REST catalog on loopback. Only the routing is ours: Iceberg's own server code, in Spark's JVM, parses each request,
checks its requirements and writes the metadata."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit

from py4j.java_gateway import JavaObject, JVMView
from py4j.protocol import Py4JJavaError

from engines.servers import HOST

STATUSES = {
    "NoSuchTableException": HTTPStatus.NOT_FOUND,
    "NoSuchNamespaceException": HTTPStatus.NOT_FOUND,
    "AlreadyExistsException": HTTPStatus.CONFLICT,
    "CommitFailedException": HTTPStatus.CONFLICT,
    "NamespaceNotEmptyException": HTTPStatus.CONFLICT,
}


class _Service:
    def __init__(self, jvm: JVMView, warehouse: str) -> None:
        self.jvm, self.iceberg = jvm, jvm.org.apache.iceberg
        self.handlers = self.iceberg.rest.CatalogHandlers
        self.catalog = self.iceberg.jdbc.JdbcCatalog()
        self.catalog.setConf(jvm.org.apache.hadoop.conf.Configuration())
        self.catalog.initialize("rest", {"uri": "jdbc:sqlite::memory:", "clients": "1", "warehouse": warehouse})
        # As Iceberg sets up its own mapper, which is not public.
        jackson = self.iceberg.shaded.com.fasterxml.jackson
        self.mapper = jackson.databind.ObjectMapper()
        self.mapper.setVisibility(
            jackson.annotation.PropertyAccessor.FIELD, jackson.annotation.JsonAutoDetect.Visibility.ANY
        )
        self.mapper.configure(jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, False)
        self.mapper.setPropertyNamingStrategy(jackson.databind.PropertyNamingStrategies.KEBAB_CASE)
        self.iceberg.rest.RESTSerializers.registerAll(self.mapper)

    def answer(self, method: str, url: str, body: str) -> tuple[HTTPStatus, str]:
        try:
            response = self._route(method, url, body)
        except Py4JJavaError as error:
            kind, message = error.java_exception.getClass().getSimpleName(), error.java_exception.getMessage()
            status = STATUSES.get(kind, HTTPStatus.BAD_REQUEST)
        except NotImplementedError:
            status, kind, message = HTTPStatus.NOT_FOUND, "NotFoundException", f"no route for {method} {url}"
        else:
            if response is None:
                return HTTPStatus.NO_CONTENT, ""
            return HTTPStatus.OK, self.mapper.writeValueAsString(response)
        return status, json.dumps({"error": {"message": message, "type": kind, "code": status}})

    def _route(self, method: str, url: str, body: str) -> JavaObject | None:
        handlers, catalog, address = self.handlers, self.catalog, urlsplit(url)

        def request(name: str) -> JavaObject:
            parsed = self.mapper.readValue(body, getattr(self.iceberg.rest.requests, name)._java_lang_class)
            parsed.validate()
            return parsed

        def namespace(levels: str) -> JavaObject:
            if not levels:
                return self.iceberg.catalog.Namespace.empty()
            return self.iceberg.rest.RESTUtil.decodeNamespace(levels, "%1F")

        def table(levels: str, name: str) -> JavaObject:
            return self.iceberg.catalog.TableIdentifier.of(namespace(levels), unquote(name))

        match method, *address.path.removeprefix("/v1/").split("/"):
            case "GET", "config":
                return self.iceberg.rest.responses.ConfigResponse.builder().build()
            case "GET", "namespaces":
                return handlers.listNamespaces(
                    catalog, namespace(quote(parse_qs(address.query).get("parent", [""])[0]))
                )
            case "POST", "namespaces":
                return handlers.createNamespace(catalog, request("CreateNamespaceRequest"))
            case "GET" | "HEAD", "namespaces", levels:
                return handlers.loadNamespace(catalog, namespace(levels))
            case "POST", "namespaces", levels, "register":
                return handlers.registerTable(catalog, namespace(levels), request("RegisterTableRequest"))
            case "GET", "namespaces", levels, "tables":
                return handlers.listTables(catalog, namespace(levels))
            case "POST", "namespaces", levels, "tables":
                creation = request("CreateTableRequest")
                create = handlers.stageTableCreate if creation.stageCreate() else handlers.createTable
                return create(catalog, namespace(levels), creation)
            case "GET" | "HEAD", "namespaces", levels, "tables", name:
                everything = self.iceberg.rest.RESTCatalogProperties.SnapshotMode.ALL
                return handlers.loadTable(catalog, table(levels, name), everything)
            case "POST", "namespaces", levels, "tables", name:
                return handlers.updateTable(catalog, table(levels, name), request("UpdateTableRequest"))
            case "DELETE", "namespaces", levels, "tables", name:
                return handlers.dropTable(catalog, table(levels, name))
        raise NotImplementedError


@contextmanager
def serve(jvm: JVMView, warehouse: str) -> Iterator[str]:
    """Serves an empty catalog, and gives its URI."""
    service = _Service(jvm, warehouse)

    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", "0"))).decode()
            status, text = service.answer(self.command, self.path, body)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(text.encode())

        do_GET = do_HEAD = do_POST = do_DELETE = respond

    with HTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()
