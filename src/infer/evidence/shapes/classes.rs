//! Sorts pointers into classes by the kind of object that they point to, and gathers its fields.
//!
//! This is Steensgaard's analysis, with a field for each offset. Pointers that are copied to each
//! other share a class, and so do all that are loaded from or stored to one field.
//!
//! A pointer that is given an inner address, as by `link = c ? &n->left : &n->right`, is a *cursor*.
//! It keeps a class of its own, whose fields count as fields of each object that it points into.

use std::collections::BTreeMap;
use std::mem;

use crate::infer::places::Place;
use crate::infer::solver::{Solver, Use};
use crate::infer::terms::Var;
use crate::ir::{IdVec, Type, TypeId, Types};

/// How often fields are carried from cursors to objects, and so how many cursors may lie between.
const ROUNDS: usize = 3;
/// A cursor's further fields are not carried, which keeps a round linear.
const MAX_CARRIED_FIELDS: usize = 16;

/// What is accessed at one offset.
#[derive(Clone, Copy)]
pub struct Field {
    pub ty: TypeId,
    /// For a pointer, one of the class that it points to.
    pub pointee: Option<Var>,
    /// See [`Place`].
    pub stride: u64,
    pub reach: u32,
}

#[derive(Clone, Default)]
pub struct Class {
    pub fields: BTreeMap<i64, Field>,
    /// A number of bytes that divides every step of the code that is longer than a field; or 0.
    step: u64,
}

impl Class {
    /// The size of an object, if the code steps from one to the next.
    pub fn size(&self, types: &Types) -> Option<u64> {
        let (&first, _) = self.fields.first_key_value()?;
        let (&last, field) = self.fields.last_key_value()?;
        (first >= 0 && last as u64 + types.size(field.ty) <= self.step).then_some(self.step)
    }
}

pub struct Classes {
    parents: IdVec<Var, Var>,
    /// Empty for all but the variable that stands for a class.
    classes: IdVec<Var, Class>,
    /// Pairs that are yet to be joined.
    pending: Vec<(Var, Var)>,
}

/// Building.
impl Classes {
    /// The pairs in `alike` are known to share a class.
    pub fn of(types: &Types, solver: &Solver, alike: &[(Var, Var)]) -> Self {
        let count = solver.terms.len();
        let mut classes = Self {
            parents: (0..count).map(Var::at).collect(),
            classes: IdVec::filled(count, Class::default()),
            pending: [alike, solver.links()].concat(),
        };
        let mut copies = Vec::new();
        for (place, usage) in solver.uses() {
            match usage {
                Use::Read(value) | Use::Write(value) => {
                    let pointee = types.space(value.ty).map(|_| value.first_var);
                    classes.add_access(types, place, value.ty, pointee);
                }
                Use::Indexed(ty) => classes.add_array(types, place, ty),
                // Such a parameter takes anything, and would join all that it is given.
                Use::Copy(target) if solver.is_unused_parameter(target) => {}
                Use::Copy(target) => copies.push((place, target)),
            }
        }
        let cursor_copies = classes.join_plain_copies(copies);
        classes.join_pending(types);
        for _ in 0..ROUNDS {
            for &(source, cursor) in &cursor_copies {
                classes.carry(types, source, cursor);
                classes.join_pending(types);
            }
            for class in classes.parents.ids() {
                classes.fold(types, class);
                classes.join_elements(class);
            }
            classes.join_pending(types);
        }
        for var in classes.parents.ids() {
            classes.parents[var] = classes.find(var);
        }
        classes
    }

    fn add_access(&mut self, types: &Types, place: Place, ty: TypeId, pointee: Option<Var>) {
        let (stride, reach) = (place.stride, place.reach);
        if types.size(ty) > 0 {
            self.add_field(
                types,
                place.root,
                place.offset,
                Field {
                    ty,
                    pointee,
                    stride,
                    reach,
                },
            );
        }
    }

    /// A `getelementptr` into an array of pointers gives its length.
    fn add_array(&mut self, types: &Types, place: Place, ty: TypeId) {
        if let Type::Array {
            element,
            len,
            stride,
        } = types[ty]
            && types.space(element).is_some()
            && let Ok(reach) = u32::try_from(len.saturating_sub(1) * stride)
        {
            self.add_access(types, place.plus_index(stride, reach), element, None);
        }
    }

    /// Gives the other copies: those to cursors.
    fn join_plain_copies(&mut self, mut copies: Vec<(Place, Var)>) -> Vec<(Place, Var)> {
        let is_moved = |place: Place| place != Place::at(place.root);
        let mut is_cursor = IdVec::filled(self.len(), false);
        for &(source, target) in &copies {
            is_cursor[target] |= is_moved(source) && source.root != target;
        }
        copies.retain(|&(source, target)| {
            let is_plain = !is_moved(source) && !is_cursor[target];
            if is_plain {
                self.pending.push((source.root, target));
            }
            !is_plain
        });
        copies
    }

    /// Draws what follows from a copy of `source` to `cursor`.
    fn carry(&mut self, types: &Types, source: Place, cursor: Var) {
        let (object, cursor) = (self.find(source.root), self.find(cursor));
        if object == cursor {
            let class = &mut self.classes[object];
            class.step = common_divisor(
                class.step,
                common_divisor(source.offset.unsigned_abs(), source.stride),
            );
            return;
        }
        let fields = self.classes[cursor].fields.iter().take(MAX_CARRIED_FIELDS);
        let fields: Vec<(i64, Field)> = fields.map(|(&offset, &field)| (offset, field)).collect();
        let is_whole_object = fields.len() > 1
            || fields.iter().any(|(_, field)| {
                field
                    .pointee
                    .is_some_and(|pointee| self.find(pointee) == cursor)
            });
        let fits_stride = fields
            .iter()
            .all(|&(offset, _)| source.stride == 0 || offset.unsigned_abs() < source.stride);
        if source.offset == 0 && is_whole_object && fits_stride {
            self.pending.push((object, cursor));
            return;
        }
        for (offset, field) in fields {
            let mut place = source.plus_bytes(offset);
            if field.stride != 0 {
                place = place.plus_index(field.stride, field.reach);
            }
            self.add_access(types, place, field.ty, field.pointee);
        }
    }

    /// Takes the step for the object's size, if the fields of all objects then lie on top of each other.
    fn fold(&mut self, types: &Types, id: Var) {
        let class = &self.classes[id];
        let Ok(step @ 1..) = i64::try_from(class.step) else {
            return;
        };
        let mut folded = BTreeMap::new();
        for (&offset, field) in &class.fields {
            if *folded.entry(offset.rem_euclid(step)).or_insert(field.ty) != field.ty {
                return;
            }
        }
        let mut end = 0;
        for (&offset, &ty) in &folded {
            if (offset as u64) < end {
                return;
            }
            end = offset as u64 + types.size(ty);
        }
        if end > class.step {
            return;
        }
        for (offset, field) in mem::take(&mut self.classes[id].fields) {
            self.add_field(types, id, offset.rem_euclid(step), field);
        }
    }

    /// `p->child[1]` is one of the pointers that `p->child[i & 3]` reaches.
    fn join_elements(&mut self, id: Var) {
        let mut array: Option<(i64, Field)> = None;
        for (&offset, &field) in &self.classes[id].fields {
            match array {
                Some((start, first)) if offset.abs_diff(start) <= first.reach.into() => {
                    if offset.abs_diff(start).is_multiple_of(first.stride) {
                        self.pending.extend(first.pointee.zip(field.pointee));
                    }
                }
                _ => array = Some((offset, field)),
            }
        }
    }

    fn add_field(&mut self, types: &Types, var: Var, offset: i64, new: Field) {
        let id = self.find(var);
        let class = &mut self.classes[id];
        if new.stride > types.size(new.ty) {
            class.step = common_divisor(class.step, new.stride);
        }
        let old = class.fields.entry(offset).or_insert(new);
        if old.pointee != new.pointee {
            self.pending.extend(old.pointee.zip(new.pointee));
        }
        // A pointer may be copied as a number, and a vector holds its first lane.
        let weight = |ty| (types.space(ty).is_some(), types.size(ty));
        if weight(new.ty) > weight(old.ty) {
            old.ty = new.ty;
        }
        old.pointee = old.pointee.or(new.pointee);
        if new.stride != 0 && (old.stride == 0 || new.stride < old.stride) {
            (old.stride, old.reach) = (new.stride, new.reach);
        } else if new.stride == old.stride {
            old.reach = old.reach.max(new.reach);
        }
    }

    /// The class with fewer fields gives them to the other, so none moves often.
    fn join_pending(&mut self, types: &Types) {
        while let Some((left, right)) = self.pending.pop() {
            let mut pair = [self.find(left), self.find(right)];
            pair.sort_by_key(|&class| self.classes[class].fields.len());
            let [smaller, larger] = pair;
            if smaller == larger {
                continue;
            }
            self.parents[smaller] = larger;
            let Class { fields, step, .. } = mem::take(&mut self.classes[smaller]);
            let class = &mut self.classes[larger];
            class.step = common_divisor(class.step, step);
            for (offset, field) in fields {
                self.add_field(types, larger, offset, field);
            }
        }
    }

    fn find(&mut self, mut var: Var) -> Var {
        while self.parents[var] != var {
            self.parents[var] = self.parents[self.parents[var]];
            var = self.parents[var];
        }
        var
    }
}

/// Reading. A class is named by one of its variables.
impl Classes {
    /// How many variables there are.
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn class_of(&self, var: Var) -> Var {
        self.parents[var]
    }

    pub fn get(&self, class: Var) -> &Class {
        &self.classes[class]
    }

    /// The classes that the pointers among the fields lead to.
    pub fn pointees(&self, class: Var) -> impl Iterator<Item = Var> {
        let fields = self.classes[class].fields.values();
        fields.filter_map(|field| Some(self.class_of(field.pointee?)))
    }

    pub fn are_alike(&self, left: &Field, right: &Field) -> bool {
        let pointees = left.pointee.zip(right.pointee);
        left.ty == right.ty
            && pointees.is_none_or(|(left, right)| self.class_of(left) == self.class_of(right))
    }

    /// Whether the object could as well be an array.
    pub fn is_uniform(&self, class: Var) -> bool {
        let mut fields = self.classes[class].fields.values();
        let first = fields.next();
        first.is_none_or(|first| fields.all(|field| self.are_alike(first, field)))
    }
}

fn common_divisor(mut left: u64, mut right: u64) -> u64 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}
