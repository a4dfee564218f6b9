"""Opens `if __name__ == "__main__":` blocks, so that reader and worker count statements alike."""

import ast
from collections.abc import Iterable, Iterator


def unfolded(statements: Iterable[ast.stmt], with_main: bool = True) -> Iterator[ast.stmt]:
    """Yield the statements, with those inside a `__main__` block in place of the block."""
    for one in statements:
        if isinstance(one, ast.If) and _is_main(one.test):
            yield from one.body if with_main else []
            yield from one.orelse
        else:
            yield one


def _is_main(test: ast.expr) -> bool:
    match test:
        case ast.Compare(left, [ast.Eq()], [right]):
            return {ast.unparse(left), ast.unparse(right)} == {"__name__", "'__main__'"}
    return False
