"""What a call raises, and what it warns of."""

from collections.abc import Iterable


class _Report(Exception):
    """`str()` gives the place, the cause and the help on one line. A part that is not known is None."""

    def __init__(
        self,
        text: str,
        *,
        message: str = "",
        help: str | None = None,
        symbol: str | None = None,
        instruction: str | None = None,
        source_location: str | None = None,
        inputs: Iterable[int] = (),
    ) -> None:
        super().__init__(text)
        self.message = message
        """The cause, without the place."""
        self.help = help
        """What the user can do about it."""
        self.symbol = symbol
        """The function or global variable."""
        self.instruction = instruction
        """The instruction, in LLVM's syntax."""
        self.source_location = source_location
        """`FILE:LINE:COLUMN`, if the input has debug info."""
        self.inputs = tuple(inputs)
        """Which of the inputs of `translate` or `link` it is about, by position."""


class Error(_Report):
    """An input was turned down. Later releases may add subclasses."""


class InvalidError(Error):
    """The input is damaged, or breaks the rules of its own format."""


class UnsupportedError(Error):
    """The input is sound, but SPIR-V cannot express it under the given options."""


class LimitError(Error):
    """The input passes a documented limit."""


class TranslationWarning(_Report, UserWarning):
    """Something in the input that the module does not carry, and that may have mattered."""
