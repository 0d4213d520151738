//! How SPIR-V packs strings into words.

/// Appends `bytes` as a literal string: lowest byte first, then at least one NUL.
pub fn push_string(out: &mut Vec<u32>, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    out.extend(
        whole
            .iter()
            .chain([&last])
            .map(|&word| u32::from_le_bytes(word)),
    );
}

/// At most `len` bytes from the start of `text`, without half a character at the end.
pub fn shortened(text: &[u8], len: usize) -> &[u8] {
    let continues_character = |index: &usize| text.get(*index).is_some_and(|byte| byte >> 6 == 2);
    let end = (0..=len.min(text.len())).rfind(|end| !continues_character(end));
    &text[..end.unwrap_or(0)]
}

/// How many words the literal string that starts `words` takes, if it ends.
pub fn string_words(words: &[u32]) -> Option<usize> {
    words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))
        .map(|last| last + 1)
}

/// The literal string that starts `words`.
pub fn string_bytes(words: &[u32]) -> Vec<u8> {
    words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .take_while(|&byte| byte != 0)
        .collect()
}
