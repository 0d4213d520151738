//! Name patterns, in which braces hold alternatives as in a shell: `vload{2,3,4}`.

use smallvec::SmallVec;

/// The alternative that each pair of braces took.
pub type Choices = SmallVec<[&'static str; 4]>;

/// Whether `name` fits. If so, its choices are added to `choices`.
pub fn matches(pattern: &'static str, name: &[u8], choices: &mut Choices) -> bool {
    let common = pattern
        .bytes()
        .zip(name)
        .take_while(|&(expected, &found)| expected == found && found != b'{')
        .count();
    let (pattern, name) = (&pattern[common..], &name[common..]);
    let Some((alternatives, tail)) = pattern
        .strip_prefix('{')
        .and_then(|group| group.split_once('}'))
    else {
        return pattern.is_empty() && name.is_empty();
    };
    for alternative in alternatives.split(',') {
        if let Some(rest) = name.strip_prefix(alternative.as_bytes()) {
            choices.push(alternative);
            if matches(tail, rest, choices) {
                return true;
            }
            choices.pop();
        }
    }
    false
}
