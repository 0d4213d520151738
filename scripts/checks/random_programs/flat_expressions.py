"""Places that are reached by an index which crosses rows and members, as in `((uchar *)&header)[i]`."""

from .c_types import UNSIGNED, Array, Pointer, Record, Scalar, Type, declare
from .expressions import Expressions, Number, Place, literal, member_of, pointed_to
from .machine import Address, Undefined, require

# How many elements a flat index may go in either direction.
REACH = 40


def has_trailing_array(record: Record) -> bool:
    last = record.members[-1].type
    return not record.is_union and isinstance(last, Array) and last.count == 1


class FlatExpressions(Expressions):
    def number(self, value: int) -> Number:
        """Mostly unknown to the compiler. A mask or a remainder gives it a range, which may or may not fit a row."""
        match self.rng.randrange(8):
            case 0 | 1 | 2 if abs(value) < 128:
                return Number(f"N({value})", lambda: value)
            case 3 if 0 <= value < 128:
                mask = (1 << value.bit_length() + self.rng.randrange(2)) - 1
                return Number(f"(N({value}) & {mask})", lambda: value)
            case 4 if 0 <= value < 128:
                return Number(f"((uint)N({value}) % {value + self.rng.randint(1, 2)})", lambda: value)
            case _:
                return super().number(value)

    def index_from(self, start: Place, element: Type) -> Number:
        """An index that stays in the object, whatever else it leaves."""
        address = start.locate()
        before = address.offset // element.size
        after = (address.block.size - address.offset) // element.size
        require(before + after > 0)
        reach = self.rng.choice([4, 12, REACH])
        return self.number(self.rng.randrange(-min(before, reach), min(after, reach)))

    def flat(self, anchor: Place, element: Type, index: Number) -> Place:
        """An element of the array that would start at the anchor."""
        start = pointed_to(anchor.text, element, anchor.space, anchor.locate)
        cast = "" if anchor.type == element else f"({declare(Pointer(anchor.space, element))})"
        text = f"({cast}&{anchor.text})[{index.text}]"
        return pointed_to(text, element, anchor.space, lambda: start.locate().plus(index.evaluate() * element.size))

    def trailing_element(self, place: Place, record: Record) -> Place:
        """C's old idiom, which indexes a last member of one element as far as the object goes."""
        array = member_of(place, record.members[-1])
        assert isinstance(array.type, Array)
        element, index = array.type.element, self.number(self.rng.randrange(6))

        def locate() -> Address:
            require(index.evaluate() >= 0)
            return array.locate().plus(index.evaluate() * element.size)

        return pointed_to(f"{array.text}[{index.text}]", element, place.space, locate)

    def part(self, place: Place) -> Place:
        """A member or an element, as the type declares it."""
        match place.type:
            case Record() as record:
                return member_of(place, self.rng.choice(record.members))
            case Array() as array:
                return self.element(place, array)
            case _:
                raise Undefined

    def descent(self, place: Place) -> list[Place]:
        """A place, a part of it, a part of that, and so on."""
        path = [place]
        while isinstance(path[-1].type, Record | Array):
            path.append(self.part(path[-1]))
        return path

    def flat_element(self, place: Place) -> Type:
        own = self.descent(place)[-1].type
        return self.rng.choice([own, own, own, UNSIGNED[1], self.rng.choice(list(UNSIGNED.values())), self.types.any()])

    def step(self, place: Place) -> Place:
        match self.rng.randrange(8), place.type:
            case choice, Pointer() as pointer:
                target = self.follow(place, pointer, literal(0))
                runs_on = choice < (6 if isinstance(pointer.pointee, Scalar) else 2)
                place = self.follow(place, pointer, self.index_from(target, pointer.pointee)) if runs_on else target
            case 0, _:
                element = self.flat_element(place)
                place = self.flat(place, element, self.index_from(place, element))
            # Only behind a pointer: a compiler may rely on the length in a variable's own type.
            case 1 | 2 | 3, Record() as record if has_trailing_array(record) and place.text.startswith("(*"):
                place = self.trailing_element(place, record)
            case _:
                place = self.part(place)
        place.locate()
        return place
