//! The type map: declares each type once, with `OpTypeForwardPointer` where types are recursive.
//!
//! SPIR-V declares a type after its parts, so the map walks them depth first and remembers each
//! type's [`State`]. Meeting a type that is still in progress means a cycle. This is how
//! `struct Node { int value; global struct Node *next; }` goes:
//!
//! | Step | Stack afterwards | Written |
//! |---|---|---|
//! | [`begin`] `Node` | `Node` | |
//! | [`begin`] and [`finish`] its part `int` | `Node` | `%int = OpTypeInt 32 0` |
//! | [`begin`] its part `Node*` | `Node`, `Node*` | |
//! | That names `Node`, in progress: [`break_cycle`] | `Node` | `OpTypeForwardPointer %next CrossWorkgroup` |
//! | Both parts have an id: [`finish`] `Node` | | `%Node = OpTypeStruct %int %next` |
//! | and the pointer that waited for it | | `%next = OpTypePointer CrossWorkgroup %Node` |
//!
//! Inference has seen to it that every cycle has a pointer directly to a struct, the only kind
//! that may be forward-declared, and that types which lower alike have one `TypeId`.
//!
//! [`begin`]: TypeMap::begin
//! [`finish`]: TypeMap::finish
//! [`break_cycle`]: TypeMap::break_cycle

use hashbrown::HashMap;
use rspirv::spirv::Word;

use super::output::Output;
use super::type_declarations::{self, part};
use crate::error::Result;
use crate::ir::{IdVec, Type, TypeId, Types};

#[derive(Clone, Copy)]
enum State {
    Unvisited,
    /// Its parts are being declared.
    InProgress,
    /// Promised by `OpTypeForwardPointer`, and not yet defined.
    Forwarded(Word),
    Done(Word),
}

/// A type in progress, and how many of its parts have an id.
struct Frame {
    ty: TypeId,
    finished_parts: usize,
}

pub struct TypeMap<'m> {
    pub types: &'m Types,
    states: IdVec<TypeId, State>,
    /// The types in progress, each a part of the one before. Chains of structs can be too long for recursion.
    stack: Vec<Frame>,
    /// Types to begin once the stack is empty.
    pending: Vec<TypeId>,
    /// The forwarded pointers to each struct that is not declared yet.
    waiting: HashMap<TypeId, Vec<TypeId>>,
    declared: Vec<TypeId>,
}

impl<'m> TypeMap<'m> {
    pub fn new(types: &'m Types) -> Self {
        Self {
            types,
            states: IdVec::filled(types.len(), State::Unvisited),
            stack: Vec::new(),
            pending: Vec::new(),
            waiting: HashMap::new(),
            declared: Vec::new(),
        }
    }

    /// The id of a type. The first request declares it, with all that it names.
    #[inline]
    pub fn id(&mut self, out: &mut Output, ty: TypeId) -> Result<Word> {
        if let State::Done(id) = self.states[ty] {
            return Ok(id);
        }
        self.declare_with_parts(out, ty)?;
        Ok(self.known_id(ty))
    }

    /// The types in the order of their declarations.
    pub fn into_declared(self) -> Vec<TypeId> {
        self.declared
    }

    fn declare_with_parts(&mut self, out: &mut Output, root: TypeId) -> Result<()> {
        self.declare_signature_first(out, root)?;
        self.pending.push(root);
        while let Some(ty) = self.pending.pop() {
            if let State::Unvisited = self.states[ty] {
                self.begin(ty);
            }
            while !self.stack.is_empty() {
                self.step(out).inspect_err(|_| self.abandon())?;
            }
        }
        Ok(())
    }

    /// A function type must not name a pointer that is only promised, so its parts are completed one by one.
    fn declare_signature_first(&mut self, out: &mut Output, root: TypeId) -> Result<()> {
        let types = self.types;
        if let Type::Function(signature) = types[types.pointee(root).unwrap_or(root)] {
            for &parameter in &types[signature].parameters {
                self.id(out, parameter)?;
            }
            self.id(out, types[signature].result)?;
        }
        Ok(())
    }

    /// Looks at the next part of the innermost type in progress.
    fn step(&mut self, out: &mut Output) -> Result<()> {
        let frame = self.stack.last_mut().expect("a type is in progress");
        let Some(next) = part(self.types, frame.ty, frame.finished_parts) else {
            let ty = frame.ty;
            return self.finish(out, ty);
        };
        match self.states[next] {
            State::Unvisited => self.begin(next),
            State::InProgress => self.break_cycle(out),
            State::Forwarded(_) | State::Done(_) => frame.finished_parts += 1,
        }
        Ok(())
    }

    fn begin(&mut self, ty: TypeId) {
        self.states[ty] = State::InProgress;
        self.stack.push(Frame {
            ty,
            finished_parts: 0,
        });
    }

    /// Declares the innermost type, whose parts all have ids, and then the pointers that waited for it.
    fn finish(&mut self, out: &mut Output, ty: TypeId) -> Result<()> {
        let id = out.fresh_id();
        self.declare(out, ty, id)?;
        self.stack.pop();
        for pointer in self.waiting.remove(&ty).unwrap_or_default() {
            self.declare(out, pointer, self.known_id(pointer))?;
        }
        Ok(())
    }

    /// Forwards the innermost pointer to a struct. That need not be where the cycle closed: from
    /// `Node *children[2]` the walk meets the array again. What was begun inside the pointer is put off.
    fn break_cycle(&mut self, out: &mut Output) {
        loop {
            let ty = self
                .stack
                .pop()
                .expect("every cycle has a pointer to a struct")
                .ty;
            if let Type::Pointer {
                space,
                pointee: Some(target),
            } = self.types[ty]
                && self.types.as_struct(target).is_some()
            {
                self.states[ty] =
                    State::Forwarded(type_declarations::forward_pointer(out, self.types, space));
                self.waiting.entry(target).or_default().push(ty);
                self.pending.push(target);
                return;
            }
            self.states[ty] = State::Unvisited;
        }
    }

    /// Forgets a walk that failed. Debug info goes on without a value whose type is refused.
    fn abandon(&mut self) {
        self.pending.clear();
        for frame in self.stack.drain(..) {
            self.states[frame.ty] = State::Unvisited;
        }
    }

    fn declare(&mut self, out: &mut Output, ty: TypeId, id: Word) -> Result<()> {
        let parts = (0..).map_while(|index| part(self.types, ty, index));
        let part_ids = parts.map(|part| self.known_id(part)).collect();
        type_declarations::write(out, self.types, ty, id, part_ids)?;
        self.states[ty] = State::Done(id);
        self.declared.push(ty);
        Ok(())
    }

    fn known_id(&self, ty: TypeId) -> Word {
        match self.states[ty] {
            State::Forwarded(id) | State::Done(id) => id,
            State::Unvisited | State::InProgress => unreachable!("parts are declared first"),
        }
    }
}
