//! The tokens of LLVM's text form, as far as types and headers need them told apart.

use std::borrow::Cow;

/// What follows `%` or `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identifier<'a> {
    Bare(&'a [u8]),
    /// Without the quotes, and with its escapes.
    Quoted(&'a [u8]),
}

impl<'a> Identifier<'a> {
    /// The number of an unnamed type or symbol. `%"1"` is a name, and `%1` is not.
    pub fn number(self) -> Option<u64> {
        if let Self::Bare(digits) = self {
            number(digits)
        } else {
            None
        }
    }

    /// Empty if it is a number.
    pub fn name(self) -> Cow<'a, [u8]> {
        match self {
            Self::Bare(_) if self.number().is_some() => Cow::Borrowed(&[]),
            Self::Quoted(text) if text.contains(&b'\\') => Cow::Owned(unescape(text)),
            Self::Bare(text) | Self::Quoted(text) => Cow::Borrowed(text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword or number.
    Word(&'a [u8]),
    Local(Identifier<'a>),
    Global(Identifier<'a>),
    Punctuation(u8),
    /// A string, a label, or the name of metadata or of an attribute group.
    Other,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a [u8],
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text }
    }

    /// How many bytes follow the latest token.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Whether a `*` stands outside strings and comments. This is far quicker than taking tokens.
    pub fn has_star(mut self) -> bool {
        loop {
            self.take_run(|byte| !matches!(byte, b'*' | b'"' | b';' | b'/'));
            match self.take_byte() {
                None => return false,
                Some(b'*') => return true,
                Some(b'"') => {
                    self.string();
                }
                Some(opener) => self.comment(opener),
            }
        }
    }

    fn take_byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take_if(&mut self, byte: u8) -> bool {
        self.rest.first() == Some(&byte) && self.take_byte().is_some()
    }

    fn take_run(&mut self, keep: impl Fn(u8) -> bool) -> &'a [u8] {
        let len = self
            .rest
            .iter()
            .position(|&byte| !keep(byte))
            .unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    /// After the opening quote. No escape contains a quote.
    fn string(&mut self) -> &'a [u8] {
        let text = self.take_run(|byte| byte != b'"');
        self.take_byte();
        text
    }

    /// After the `;` or `/` that may open a comment.
    fn comment(&mut self, opener: u8) {
        if opener == b';' {
            self.take_run(|byte| !matches!(byte, b'\n' | b'\r'));
        } else if self.take_if(b'*') {
            let end = self.rest.windows(2).position(|pair| pair == b"*/");
            self.rest = end.map_or(&[], |end| &self.rest[end + 2..]);
        }
    }

    fn identifier(&mut self) -> Identifier<'a> {
        if self.take_if(b'"') {
            Identifier::Quoted(self.string())
        } else {
            Identifier::Bare(self.take_run(is_word))
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.take_run(|byte| byte.is_ascii_whitespace() || byte == 0);
            let word = self.take_run(is_word);
            if !word.is_empty() {
                return Some(if self.take_if(b':') {
                    Token::Other
                } else {
                    Token::Word(word)
                });
            }
            return Some(match self.take_byte()? {
                opener @ (b';' | b'/') => {
                    self.comment(opener);
                    continue;
                }
                b'%' => Token::Local(self.identifier()),
                b'@' => Token::Global(self.identifier()),
                b'"' => {
                    self.string();
                    Token::Other
                }
                b'!' | b'#' => {
                    self.take_run(|byte| is_word(byte) || byte == b'\\');
                    Token::Other
                }
                byte => Token::Punctuation(byte),
            });
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

pub fn number(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// `\\` is a backslash and `\41` is a byte. Any other backslash stands for itself.
fn unescape(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or_default() as u8;
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, rest) = match text {
            [] => return bytes,
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\\', high, low, rest @ ..]
                if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
            {
                (digit(high) << 4 | digit(low), rest)
            }
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        text = rest;
    }
}
