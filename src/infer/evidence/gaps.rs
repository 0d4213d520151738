//! Explains a gap in a rebuilt struct by the accesses that fall in it.
//!
//! ```c
//! struct S { int n; float a[13]; union { long whole; } u; float last; };    // a gap from 4 to 64
//! p->a[i] = p->u.whole;    // fills it with `float at4[13]` and `long at56`
//! ```

use crate::infer::solver::GapAccess;
use crate::ir::{Member, TypeId, Types};
use crate::limits;

/// How many different accesses in one gap are looked at, which bounds the quadratic search.
const MAX_ACCESSES: usize = 256;

/// Bytes of a struct that no member covers.
#[derive(Clone, Copy)]
pub struct Gap {
    pub start: u64,
    /// None for the last gap, since the size of the struct is unknown.
    pub end: Option<u64>,
}

/// The members that lie wholly in `gap`. `accesses` are those of the whole struct, sorted by offset.
pub fn fill(types: &mut Types, gap: Gap, accesses: &[GapAccess]) -> Vec<Member> {
    let limit = gap.end.unwrap_or(limits::TYPE_BYTES);
    let first = accesses.partition_point(|access| access.offset < gap.start);
    let last = accesses.partition_point(|access| access.offset < limit);
    let mut inside = accesses[first..last].to_vec();
    inside.retain(|access| types.size(access.ty) > 0 && end_of(types, access) <= limit);
    if inside.is_empty() {
        return Vec::new();
    }
    inside.dedup();
    inside.truncate(MAX_ACCESSES);

    // Each member that is found leaves a smaller gap on either side.
    let mut members = Vec::new();
    let mut pending = vec![(gap, inside)];
    while let Some((gap, accesses)) = pending.pop() {
        let Some(member) = main_member(types, gap, &accesses) else {
            continue;
        };
        let member_end = member.offset + types.size(member.ty);
        let gap_before = Gap {
            end: Some(member.offset),
            ..gap
        };
        let is_before = |access: &GapAccess| end_of(types, access) <= member.offset;
        pending.push((gap_before, those(&accesses, is_before)));

        let gap_after = Gap {
            start: member_end,
            ..gap
        };
        let is_after = |access: &GapAccess| access.offset >= member_end;
        pending.push((gap_after, those(&accesses, is_after)));

        if member_end > member.offset && member_end <= limit {
            members.push(member);
        }
    }
    members.sort_by_key(|member| member.offset);
    members
}

fn those(accesses: &[GapAccess], keep: impl Fn(&GapAccess) -> bool) -> Vec<GapAccess> {
    accesses.iter().copied().filter(keep).collect()
}

fn end_of(types: &Types, access: &GapAccess) -> u64 {
    access.offset + types.size(access.ty)
}

/// How well a type explains a gap. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    /// 0 for a scalar or vector. An aggregate may hold what the other accesses touch.
    aggregate_size: u64,
    has_ranged_access: bool,
    access_count: usize,
    size: u64,
}

fn weight(types: &Types, ty: TypeId, accesses: &[GapAccess]) -> Weight {
    let size = types.size(ty);
    let own = || accesses.iter().filter(|access| access.ty == ty);
    Weight {
        aggregate_size: if types.is_aggregate(ty) { size } else { 0 },
        has_ranged_access: own().any(|access| access.is_ranged),
        access_count: own().count(),
        size,
    }
}

/// The member that explains most of the accesses: one object, or an array of them.
fn main_member(types: &mut Types, gap: Gap, accesses: &[GapAccess]) -> Option<Member> {
    let mut candidates: Vec<TypeId> = accesses.iter().map(|access| access.ty).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let element = candidates
        .into_iter()
        .max_by_key(|&ty| weight(types, ty, accesses))?;
    let size = types.size(element);

    // The accesses that could be to elements of one array, and the bytes from the first to the last.
    let first = accesses.iter().find(|access| access.ty == element)?.offset;
    let run = those(accesses, |access| {
        access.ty == element && (access.offset - first).is_multiple_of(size)
    });
    let run_end = run.last()?.offset + size;

    let others = unexplained_offsets(types, element, &run, accesses);
    let is_interleaved = others.iter().any(|other| (first..run_end).contains(other));
    let can_start_with_gap =
        (first - gap.start).is_multiple_of(size) && others.iter().all(|&other| other >= first);
    // TBAA would have given a lone scalar its own type, unless it is a `char`. So a gap with one
    // access and room for more is an array.
    let holds_two = gap.end.is_some_and(|end| end - gap.start >= 2 * size);
    let has_room = first > gap.start || (element != TypeId::I8 && holds_two);
    let is_array = run.iter().any(|access| access.is_ranged)
        || (run_end > first + size && !is_interleaved)
        || (others.is_empty() && can_start_with_gap && has_room);
    if !is_array {
        return Some(Member {
            ty: element,
            offset: first,
        });
    }

    // An array reaches as far as nothing else is known. At the end of a struct, that is as far as
    // its indices are seen to go.
    let offset = if can_start_with_gap { gap.start } else { first };
    let next_other = others.into_iter().find(|&other| other >= run_end);
    let furthest_index = run
        .iter()
        .map(|access| access.offset + u64::from(access.reach) + size)
        .max()?;
    let end = next_other.or(gap.end).unwrap_or(furthest_index);
    let ty = types.array(element, (end - offset) / size);
    Some(Member { ty, offset })
}

/// The offsets of the accesses that touch neither an `element` nor a part of one.
fn unexplained_offsets(
    types: &Types,
    element: TypeId,
    run: &[GapAccess],
    accesses: &[GapAccess],
) -> Vec<u64> {
    let size = types.size(element);
    let is_aggregate = types.is_aggregate(element);
    let lane = types.scalar(element);
    let mut offsets = Vec::new();
    for access in accesses {
        if access.ty == element || access.ty == lane || is_aggregate {
            continue;
        }
        let covers = |own: &GapAccess| (own.offset..own.offset + size).contains(&access.offset);
        if !run.iter().any(covers) {
            offsets.push(access.offset);
        }
    }
    offsets
}
