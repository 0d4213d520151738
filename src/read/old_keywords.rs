//! The keywords of older text that LLVM has renamed, and whose old names it no longer parses.

use super::declared::lexer::{Lexer, Token};

const RENAMED: [(&[u8], &[u8]); 1] = [(b"DW_CC_LLVM_OpenCLKernel", b"DW_CC_LLVM_DeviceKernel")];

/// The text with today's keywords. None if it has no old one.
pub fn renamed(text: &[u8]) -> Option<Vec<u8>> {
    let (mut current, mut copied) = (Vec::new(), 0);
    let mut lexer = Lexer::new(text);
    while let Some(token) = lexer.next() {
        if let Some((old, new)) = RENAMED.iter().find(|(old, _)| token == Token::Word(old)) {
            let end = text.len() - lexer.remaining();
            current.extend_from_slice(&text[copied..end - old.len()]);
            current.extend_from_slice(new);
            copied = end;
        }
    }
    (copied > 0).then(|| [&current, &text[copied..]].concat())
}
