from federation.conftest import checkout, money, till  # noqa: F401
from ui.served import serve  # noqa: F401
