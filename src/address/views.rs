//! Views: a pointer with the pointee that a use needs, reached by an access chain or else a cast.
//!
//! An `Offset`, a `View` and a cast between address spaces only *derive* a pointer, and are removed.
//! A use walks up from one to its *root*, a value whose type has a pointee, and spells the whole
//! distance as one chain. Where that would claim a bound that the input does not, the use gets a
//! cast to its element instead, and counts elements from there.

use super::Addresser;
use super::instructions::handle_as_address;
use super::paths::{self, Distance, Path, Start, Want};
use crate::error::Result;
use crate::ir::bounds::Edges;
use crate::ir::{CastOp, Constant, Flags, InstId, Op, Space, Type, TypeId, Value};

/// What a use may access through a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    /// What it points to, or no more than the array that holds that.
    Pointee,
    /// It hands the pointer on, or moves it.
    Anywhere,
}

/// The view that a use needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Request {
    /// The pointer's own, or one that a later cast takes it to.
    space: Space,
    want: Want,
    reach: Reach,
}

/// A cast of an ancestor, and the distance from there.
struct Detour {
    ancestor: Value,
    cast_to: Want,
    distance: Distance,
    room: Option<u64>,
}

/// What lies between a pointer and its root.
#[derive(Clone, Copy, Default)]
pub struct Derivation {
    length: u8,
    /// A cast between address spaces cannot move up past another, or past an offset that may leave its object.
    bars_cast: bool,
}

/// A longer derivation gets a new root, which bounds the work of each use.
const MAX_DERIVATION: u8 = 8;

impl Addresser<'_> {
    /// Notes an `Offset`, a `View` or a cast between address spaces.
    pub(super) fn derive(&mut self, id: InstId) -> Result<()> {
        let (inst, base) = (self.body[id], self.body.operands(id)[0]);
        let is_cast = matches!(inst.op, Op::Cast(CastOp::Space));
        if is_cast && let Type::Handle(_) = self.module.types[self.type_of(base)] {
            let handle = self.value_as_it_is(base)?;
            self.make_root(id, handle);
            return Ok(());
        }
        let parent = base
            .as_inst()
            .map(|base| self.locals.values[base].derivation)
            .unwrap_or_default();
        let leaves_object =
            matches!(inst.op, Op::Offset { .. }) && !inst.flags.contains(Flags::IN_BOUNDS);
        let derivation = Derivation {
            length: parent.length + 1,
            bars_cast: parent.bars_cast || is_cast || leaves_object,
        };
        if is_cast && parent.bars_cast {
            let source = self.pointer(base, Want::Any, Reach::Anywhere)?;
            let root = self.cast_space(id.into(), source, self.space_of(id.into())?);
            self.make_root(id, root);
        } else if derivation.length == MAX_DERIVATION || self.steps_to_sibling(id) {
            let request = Request {
                space: self.space_of(id.into())?,
                want: Want::Any,
                reach: Reach::Anywhere,
            };
            let root = self.find_view(id.into(), request)?;
            self.make_root(id, root);
        } else {
            self.locals.values[id].derivation = derivation;
            self.locals.values[id].is_removed = true;
        }
        Ok(())
    }

    fn make_root(&mut self, id: InstId, root: Value) {
        self.body[id].ty = self.type_of(root);
        self.replace(id, root);
    }

    /// Whether an offset indexes a root by its own pointee. The result makes as good a root.
    fn steps_to_sibling(&self, id: InstId) -> bool {
        let (Op::Offset { stride, source, .. }, &[base, index]) =
            (self.body[id].op, self.body.operands(id))
        else {
            return false;
        };
        let types = &self.module.types;
        let is_pointee = |pointee| {
            types.size(pointee) == stride
                && Want::Like(source.unwrap_or(TypeId::I8)).accepts(types, pointee)
        };
        index.as_inst().is_some() && types.pointee(self.type_of(base)).is_some_and(is_pointee)
    }

    /// A pointer value, with a pointee that `want` accepts.
    #[inline]
    pub(super) fn pointer(&mut self, value: Value, want: Want, reach: Reach) -> Result<Value> {
        if let Some(id) = value.as_inst()
            && let Some(pointee) = self.module.types.pointee(self.body[id].ty)
            && want.accepts(&self.module.types, pointee)
        {
            return Ok(self.current(id));
        }
        if let Type::Handle(handle) = self.module.types[self.type_of(value)] {
            let ty = self.pointer_type(Space::Private, want);
            return self.reinterpret(value, handle, ty);
        }
        let space = self.space_of(value)?;
        self.view(value, Request { space, want, reach })
    }

    /// A pointer as an operand that any pointee suits, if that takes no cast.
    pub(super) fn pointer_without_cast(&mut self, value: Value) -> Option<Value> {
        let (root, distance) = self.ancestors(value, |_, _, _| {});
        let root = self.root(root).ok()?;
        self.path(root, &distance, Want::Any, Reach::Pointee)?;
        self.pointer(value, Want::Any, Reach::Pointee).ok()
    }

    /// A pointer through which `size` bytes are copied, or any number if that is not known.
    pub(super) fn pointer_to_copy(&mut self, value: Value, size: Option<u64>) -> Result<Value> {
        match self.bytes_for_long_copy(value, Want::Any, size)? {
            Some(bytes) => Ok(bytes),
            None => self.pointer(value, Want::Any, Reach::Pointee),
        }
    }

    /// A driver may take a copy to touch only the member that it starts in. If this one is longer than
    /// the member that `want` would choose, or starts in none, gives a pointer that is reached by bytes instead.
    pub(super) fn bytes_for_long_copy(
        &mut self,
        value: Value,
        want: Want,
        size: Option<u64>,
    ) -> Result<Option<Value>> {
        let (root, distance) = self.ancestors(value, |_, _, _| {});
        let start = self.root(root)?;
        let covers_copy = |path: Path| {
            path.steps.len() == 1
                || size.is_some_and(|size| size <= self.module.types.size(path.pointee))
        };
        let goes_by_bytes = match self.path(start, &distance, want, Reach::Pointee) {
            Some(path) => !covers_copy(path),
            None => want == Want::Any,
        };
        if !goes_by_bytes {
            return Ok(None);
        }
        let (space, want, reach) = (
            self.space_of(value)?,
            Want::Exactly(TypeId::I8),
            Reach::Anywhere,
        );
        // Mesa loses the distance of a copy's operand from a first member, even one that is a byte.
        let to_first_byte = self.path(start, &Distance::of(0), want, reach);
        let bytes = if to_first_byte.is_some_and(|path| path.steps.len() > 1) {
            let own = Want::Exactly(self.pointee_of(start));
            let whole = self.view(
                root,
                Request {
                    space,
                    want: own,
                    reach,
                },
            )?;
            self.bitcast(root, whole, want)
        } else {
            self.view(root, Request { space, want, reach })?
        };
        let path = self
            .path(bytes, &distance, want, reach)
            .expect("bytes reach any distance");
        Ok(Some(self.chain(value, space, bytes, &path, &distance)))
    }

    /// The chain from a typed pointer, if one will do.
    pub(super) fn path(
        &self,
        from: Value,
        distance: &Distance,
        want: Want,
        reach: Reach,
    ) -> Option<Path> {
        let start = Start {
            pointee: self.pointee_of(from),
            edges: Edges::of_pointee(self.module, &self.body, from),
        };
        self.path_from(start, distance, want, reach)
    }

    fn path_from(
        &self,
        start: Start,
        distance: &Distance,
        want: Want,
        reach: Reach,
    ) -> Option<Path> {
        let path = paths::find(
            self.module,
            &self.body,
            start,
            distance,
            want,
            self.rules.trust,
        )?;
        if path.room.is_some() && reach == Reach::Anywhere {
            return None;
        }
        Some(path)
    }

    #[inline(always)]
    pub(super) fn space_of(&self, value: Value) -> Result<Space> {
        self.module
            .types
            .space(self.type_of(value))
            .ok_or_else(handle_as_address)
    }

    /// A pointer to what is wanted, with bytes for whatever is left open.
    pub(super) fn pointer_type(&mut self, space: Space, want: Want) -> TypeId {
        let pointee = self.concrete(want.ty().unwrap_or(TypeId::I8));
        self.module.types.pointer_to(space, pointee)
    }

    fn view(&mut self, value: Value, mut request: Request) -> Result<Value> {
        // One view serves both kinds of use where it can.
        if request.reach == Reach::Anywhere && self.room(value, request.want)?.is_none() {
            request.reach = Reach::Pointee;
        }
        if let Some(known) = self.known_view(value, request) {
            return Ok(known);
        }
        let view = self.find_view(value, request)?;
        match value.as_inst() {
            Some(id) if self.locals.values[id].first_view.is_none() => {
                self.locals.values[id].first_view = Some((request, view))
            }
            _ => {
                self.locals.views.insert((value, request), view);
            }
        }
        Ok(view)
    }

    /// The bytes that a view for a mere access may reach, if it is confined to an array.
    pub(super) fn room(&mut self, value: Value, want: Want) -> Result<Option<u64>> {
        let (root, distance) = self.ancestors(value, |_, _, _| {});
        let root = self.root(root)?;
        Ok(match self.path(root, &distance, want, Reach::Pointee) {
            Some(path) => path.room,
            None => self
                .best_cast(value, want, Reach::Pointee)
                .and_then(|detour| detour.room),
        })
    }

    /// Most values have one view, which needs no hashing.
    fn known_view(&self, value: Value, request: Request) -> Option<Value> {
        if let Some(id) = value.as_inst() {
            let (first_request, view) = self.locals.values[id].first_view?;
            if first_request == request {
                return Some(view);
            }
        }
        self.locals.views.get(&(value, request)).copied()
    }

    /// Tries a chain from the root, then a chain from a cast of an ancestor, then a cast of the value itself.
    fn find_view(&mut self, value: Value, request: Request) -> Result<Value> {
        let Request { space, want, reach } = request;
        let (root, distance) = self.ancestors(value, |_, _, _| {});
        if root == value {
            return self.view_of_root(root, request);
        }
        if distance.is_zero() {
            return self.view(root, request);
        }
        let mut start = self.root(root)?;
        if let Some(path) = self.path(start, &distance, want, reach) {
            if self.space_of(root)? != space {
                let want = Want::Exactly(self.pointee_of(start));
                start = self.view(root, Request { want, ..request })?;
            }
            return Ok(self.chain(value, space, start, &path, &distance));
        }
        if let Some(detour) = self.best_cast(value, want, reach) {
            let cast = Request {
                space,
                want: detour.cast_to,
                reach: Reach::Anywhere,
            };
            let start = self.view(detour.ancestor, cast)?;
            if let Some(path) = self.path(start, &detour.distance, want, reach) {
                return Ok(self.chain(value, space, start, &path, &detour.distance));
            }
        }
        let natural = self.view(
            value,
            Request {
                want: Want::Any,
                ..request
            },
        )?;
        Ok(self.bitcast(value, natural, want))
    }

    /// The ancestor whose cast lets a chain reach what is wanted. One near the root serves the most
    /// uses, and one to the aggregate that the input indexes serves uses of several types.
    fn best_cast(&self, value: Value, want: Want, reach: Reach) -> Option<Detour> {
        let types = &self.module.types;
        let element = if want == Want::Any {
            Want::Exactly(TypeId::I8)
        } else {
            want
        };
        let element_size = types.size(want.ty().unwrap_or(TypeId::I8));
        let (mut to_source, mut to_element) = (None, None);
        self.ancestors(value, |ancestor, source, distance| {
            let detour = |cast_to, room| Detour {
                ancestor,
                cast_to,
                distance: distance.clone(),
                room,
            };
            if let Some(source) = source
                && want != Want::Any
                && types.is_aggregate(source)
                && let Some(path) = self.path_from(Start::cast_to(source), distance, want, reach)
            {
                to_source = Some(detour(Want::Like(source), path.room));
            }
            if !distance.is_zero() && distance.is_whole(element_size) {
                to_element = Some(detour(element, None));
            }
        });
        to_source.or(to_element)
    }

    /// Walks from a value to its root. `visit` gets the base of each offset, the offset's source
    /// type, and the distance from that base to the value.
    fn ancestors(
        &self,
        mut value: Value,
        mut visit: impl FnMut(Value, Option<TypeId>, &Distance),
    ) -> (Value, Distance) {
        let mut distance = Distance::of(0);
        while let Some(id) = value.as_inst()
            && let Type::Pointer { pointee: None, .. } = self.module.types[self.body[id].ty]
        {
            value = self.body.operands(id)[0];
            if let Op::Offset { source, .. } = self.body[id].op {
                distance.prepend(self.body.displacement(self.module, id), self.body[id].flags);
                visit(value, source, &distance);
            }
        }
        (value, distance)
    }

    /// A root as it is. Null and undef point to bytes.
    fn root(&mut self, root: Value) -> Result<Value> {
        let space = self.space_of(root)?;
        if let Some(id) = root.as_inst() {
            return Ok(self.current(id));
        }
        match self.module.constants.get(root) {
            Some(&Constant::Global(global)) => Ok(self.global_address(global)),
            Some(&Constant::Function(function)) => self.function_address(function, space),
            _ => {
                let ty = self.pointer_type(space, Want::Any);
                self.constant_as(root, ty)
            }
        }
    }

    fn view_of_root(&mut self, root: Value, request: Request) -> Result<Value> {
        let Request { space, want, reach } = request;
        let own_space = self.space_of(root)?;
        if own_space != space {
            let source = self.view(
                root,
                Request {
                    space: own_space,
                    ..request
                },
            )?;
            return Ok(self.cast_space(root, source, space));
        }
        if let Some(Constant::Null | Constant::Undef) = self.module.constants.get(root) {
            let ty = self.pointer_type(space, want);
            return self.constant_as(root, ty);
        }
        let start = self.root(root)?;
        let distance = Distance::of(0);
        Ok(match self.path(start, &distance, want, reach) {
            Some(path) => self.chain(root, space, start, &path, &distance),
            None => self.bitcast(root, start, want),
        })
    }
}
