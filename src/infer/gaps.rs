//! Explains a gap in a rebuilt struct by the accesses that fall in it.

use super::solver::GapAccess;
use crate::ir::{Member, TypeId, Types};
use crate::limits;

/// How many different accesses in one gap are looked at, which bounds the quadratic search.
const MOST_ACCESSES: usize = 256;

/// The members between `start` and `end`, which the last gap of a struct does not have.
/// `accesses` are those of the whole struct, sorted by offset.
pub fn fill(
    types: &mut Types,
    start: u64,
    end: Option<u64>,
    accesses: &[GapAccess],
) -> Vec<Member> {
    let limit = end.unwrap_or(limits::TYPE_BYTES);
    let later = &accesses[accesses.partition_point(|access| access.offset < start)..];
    let mut inside: Vec<GapAccess> = later
        .iter()
        .copied()
        .take_while(|access| access.offset < limit)
        .collect();
    inside.retain(|access| {
        types.size(access.ty) > 0 && access.offset + types.size(access.ty) <= limit
    });
    inside.dedup();
    inside.truncate(MOST_ACCESSES);

    let mut members = Vec::new();
    let mut ranges = vec![(start, end, inside)];
    while let Some((start, end, accesses)) = ranges.pop() {
        let Some(member) = main_member(types, start, end, &accesses) else {
            continue;
        };
        let after = member.offset + types.size(member.ty);
        let before = accesses
            .iter()
            .filter(|access| access.offset + types.size(access.ty) <= member.offset);
        ranges.push((start, Some(member.offset), before.copied().collect()));
        ranges.push((
            after,
            end,
            accesses
                .into_iter()
                .filter(|access| access.offset >= after)
                .collect(),
        ));
        members.push(member);
    }
    members.sort_by_key(|member| member.offset);
    members
}

/// The member that explains most of the accesses: one object, or an array of them.
fn main_member(
    types: &mut Types,
    start: u64,
    end: Option<u64>,
    accesses: &[GapAccess],
) -> Option<Member> {
    let weight = |ty: TypeId| {
        let aggregate_size = if types.is_aggregate(ty) {
            types.size(ty)
        } else {
            0
        };
        let same = accesses.iter().filter(|access| access.ty == ty);
        (
            aggregate_size,
            same.clone().any(|access| access.is_ranged),
            same.count(),
            types.size(ty),
        )
    };
    let mut candidates: Vec<TypeId> = accesses.iter().map(|access| access.ty).collect();
    candidates.sort_unstable();
    candidates.dedup();
    let element = candidates.into_iter().max_by_key(|&ty| weight(ty))?;
    let size = types.size(element);

    let first = accesses.iter().find(|access| access.ty == element)?.offset;
    let in_step =
        |access: &&GapAccess| access.ty == element && (access.offset - first).is_multiple_of(size);
    let run: Vec<&GapAccess> = accesses.iter().filter(in_step).collect();
    let extent = run.last()?.offset + size;
    let is_stranger = |access: &&GapAccess| {
        let is_inside_element = types.is_aggregate(element) || types.scalar(element) == access.ty;
        access.ty != element
            && !is_inside_element
            && !run
                .iter()
                .any(|own| (own.offset..own.offset + size).contains(&access.offset))
    };
    let strangers: Vec<u64> = accesses
        .iter()
        .filter(is_stranger)
        .map(|access| access.offset)
        .collect();
    let is_interleaved = strangers
        .iter()
        .any(|offset| (first..extent).contains(offset));
    let reaches_start =
        (first - start).is_multiple_of(size) && strangers.iter().all(|&offset| offset >= first);
    // TBAA would have given a lone scalar its own type, unless it is a `char`.
    let has_room =
        first > start || (element != TypeId::I8 && end.is_some_and(|end| end - start >= 2 * size));
    let is_array = run.iter().any(|access| access.is_ranged)
        || (extent > first + size && !is_interleaved)
        || (strangers.is_empty() && reaches_start && has_room);
    if !is_array {
        return Some(Member {
            ty: element,
            offset: first,
        });
    }
    // An array reaches as far as nothing else is known.
    let offset = if reaches_start { start } else { first };
    let reach = run
        .iter()
        .map(|access| access.offset + u64::from(access.reach) + size)
        .max()?;
    let stop = strangers
        .into_iter()
        .find(|&offset| offset >= extent)
        .or(end)
        .unwrap_or(reach);
    Some(Member {
        ty: types.array(element, (stop - offset) / size),
        offset,
    })
}
