//! Declarations from LLVM's text form: type definitions, and the headers of globals and functions.

use std::borrow::Cow;
use std::iter::Peekable;

use hashbrown::HashMap;

use super::lexer::{Identifier, Lexer, Token, number};
use super::{Declarations, Symbol};
use crate::ir::{Packing, TypeId};
use crate::limits;
use crate::read::types::{Fields, Node, NodeId};

/// What a text declares; none if it has no typed pointer. What cannot be parsed is passed over.
pub fn from_text(input: &[u8]) -> Option<Declarations<'_>> {
    let lexer = Lexer::new(input);
    if !lexer.clone().has_star() {
        return None;
    }
    let mut parser = Parser {
        tokens: lexer.peekable(),
        declarations: Declarations::default(),
        by_identifier: HashMap::new(),
        by_shape: HashMap::new(),
    };
    while let Some(token) = parser.tokens.next() {
        parser.entity(token);
    }
    Some(parser.declarations)
}

struct Parser<'a> {
    tokens: Peekable<Lexer<'a>>,
    declarations: Declarations<'a>,
    by_identifier: HashMap<(Option<u64>, Cow<'a, [u8]>), NodeId>,
    by_shape: HashMap<Node<'a>, NodeId>,
}

/// Definitions and headers.
impl<'a> Parser<'a> {
    /// No instruction starts as an entity does, so function bodies need no skipping.
    fn entity(&mut self, first: Token<'a>) -> Option<()> {
        match first {
            Token::Local(identifier) if self.accept(b'=') && self.accept_word(b"type") => {
                self.definition(identifier)
            }
            Token::Global(identifier) if self.accept(b'=') => self.variable(identifier),
            Token::Word(b"define" | b"declare") => self.function(),
            _ => None,
        }
    }

    fn definition(&mut self, identifier: Identifier<'a>) -> Option<()> {
        let id = self.identified(identifier);
        let name = identifier.name();
        self.declarations.nodes[id] = if self.accept_word(b"opaque") {
            Node::Struct { name, fields: None }
        } else {
            let is_struct = !matches!(self.tokens.peek()?, Token::Local(_));
            let body = self.ty(0)?;
            match &self.declarations.nodes[body] {
                Node::Tuple(fields) if is_struct => Node::Struct {
                    name,
                    fields: Some(fields.clone()),
                },
                // Another name for a type, which LLVM requires to come before its uses.
                _ => {
                    self.by_identifier.insert((identifier.number(), name), body);
                    return Some(());
                }
            }
        };
        Some(())
    }

    fn variable(&mut self, identifier: Identifier<'a>) -> Option<()> {
        let is_kind = |token: &Token| {
            matches!(
                token,
                Token::Word(b"global" | b"constant" | b"alias" | b"ifunc")
            )
        };
        if let Token::Word(b"global" | b"constant") = self.tokens.find(is_kind)? {
            let ty = self.ty(0).unwrap_or_else(|| self.intern(Node::Other));
            self.declarations.variables.push(Symbol {
                name: identifier.name(),
                ty,
            });
        }
        Some(())
    }

    fn function(&mut self) -> Option<()> {
        // Linkage and attributes come first, so the result is the last type before the name.
        let mut result = None;
        let name = loop {
            match *self.tokens.peek()? {
                Token::Global(identifier) => break identifier.name(),
                token if starts_type(token) => result = self.ty(0),
                _ => self.skip_group(),
            }
        };
        self.tokens.next();
        self.expect(b'(')?;
        let parameters = self.parameters(0);
        let node = result
            .zip(parameters)
            .map(|(result, parameters)| Node::Function {
                result,
                parameters,
                variadic: false,
            });
        let ty = self.intern(node.unwrap_or(Node::Other));
        self.declarations.functions.push(Symbol { name, ty });
        Some(())
    }

    /// After the opening parenthesis. Attributes and names are passed over.
    fn parameters(&mut self, depth: u32) -> Option<Vec<NodeId>> {
        let mut parameters = Vec::new();
        while !self.accept(b')') {
            if !self.accept_word(b"...") {
                parameters.push(self.ty(depth)?);
            }
            while !self.accept(b',') && *self.tokens.peek()? != Token::Punctuation(b')') {
                self.skip_group();
            }
        }
        Some(parameters)
    }
}

/// Types.
impl<'a> Parser<'a> {
    fn ty(&mut self, depth: u32) -> Option<NodeId> {
        let mut ty = self.unsuffixed(depth)?;
        loop {
            let space = self.address_space();
            let node = if self.accept(b'*') {
                Node::Pointer {
                    space: space.unwrap_or(0),
                    pointee: Some(ty),
                }
            } else if self.accept(b'(') {
                Node::Function {
                    result: ty,
                    parameters: self.parameters(depth + 1)?,
                    variadic: false,
                }
            } else {
                return Some(ty);
            };
            ty = self.intern(node);
        }
    }

    fn unsuffixed(&mut self, depth: u32) -> Option<NodeId> {
        let token = self.tokens.next()?;
        if depth > limits::NESTING {
            return None;
        }
        let node = match token {
            Token::Local(identifier) => return Some(self.identified(identifier)),
            Token::Word(b"ptr") => Node::Pointer {
                space: self.address_space().unwrap_or(0),
                pointee: None,
            },
            Token::Word(b"target") => {
                self.skip_group();
                Node::Other
            }
            Token::Word(word) => scalar(word)?,
            Token::Punctuation(b'{') => self.tuple(Packing::Natural, depth)?,
            Token::Punctuation(b'<') if self.accept(b'{') => {
                let tuple = self.tuple(Packing::Packed, depth)?;
                self.expect(b'>')?;
                tuple
            }
            Token::Punctuation(b'<') => self
                .sequence(b'>', depth)
                .map(|(len, element)| Node::Vector { element, len })?,
            Token::Punctuation(b'[') => self
                .sequence(b']', depth)
                .map(|(len, element)| Node::Array { element, len })?,
            _ => return None,
        };
        Some(self.intern(node))
    }

    fn tuple(&mut self, packing: Packing, depth: u32) -> Option<Node<'a>> {
        let mut types = Vec::new();
        while !self.accept(b'}') {
            types.push(self.ty(depth + 1)?);
            self.accept(b',');
        }
        Some(Node::Tuple(Fields { types, packing }))
    }

    /// `LENGTH x ELEMENT` and the closing bracket.
    fn sequence(&mut self, closer: u8, depth: u32) -> Option<(u64, NodeId)> {
        let len = self.number()?;
        if !self.accept_word(b"x") {
            return None;
        }
        let element = self.ty(depth + 1)?;
        self.expect(closer)?;
        Some((len, element))
    }

    fn address_space(&mut self) -> Option<u32> {
        if !self.accept_word(b"addrspace") {
            return None;
        }
        self.expect(b'(')?;
        let space = self.number();
        self.expect(b')')?;
        space?.try_into().ok()
    }

    fn identified(&mut self, identifier: Identifier<'a>) -> NodeId {
        let key = (identifier.number(), identifier.name());
        *self
            .by_identifier
            .entry(key)
            .or_insert_with(|| self.declarations.nodes.push(Node::Other))
    }

    fn intern(&mut self, node: Node<'a>) -> NodeId {
        *self
            .by_shape
            .entry(node)
            .or_insert_with_key(|node| self.declarations.nodes.push(node.clone()))
    }
}

/// Tokens.
impl Parser<'_> {
    fn accept(&mut self, punctuation: u8) -> bool {
        self.tokens
            .next_if_eq(&Token::Punctuation(punctuation))
            .is_some()
    }

    fn expect(&mut self, punctuation: u8) -> Option<()> {
        self.accept(punctuation).then_some(())
    }

    fn accept_word(&mut self, word: &'static [u8]) -> bool {
        self.tokens.next_if_eq(&Token::Word(word)).is_some()
    }

    fn number(&mut self) -> Option<u64> {
        if let Token::Word(digits) = self.tokens.next()? {
            number(digits)
        } else {
            None
        }
    }

    /// Passes over a token, or over parentheses with all that they hold.
    fn skip_group(&mut self) {
        let mut open = 0;
        for token in &mut self.tokens {
            match token {
                Token::Punctuation(b'(') => open += 1,
                Token::Punctuation(b')') => open -= 1,
                _ => {}
            }
            if open <= 0 {
                return;
            }
        }
    }
}

fn starts_type(token: Token) -> bool {
    match token {
        Token::Local(_)
        | Token::Punctuation(b'{' | b'<' | b'[')
        | Token::Word(b"ptr" | b"target") => true,
        Token::Word(word) => scalar(word).is_some(),
        _ => false,
    }
}

fn scalar(word: &[u8]) -> Option<Node<'static>> {
    Some(match word {
        b"void" => Node::Void,
        b"half" => Node::Float(TypeId::F16),
        b"float" => Node::Float(TypeId::F32),
        b"double" => Node::Float(TypeId::F64),
        b"bfloat" => Node::Float(TypeId::BF16),
        b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_amx" | b"label" | b"metadata" | b"token" => {
            Node::Other
        }
        _ => Node::Int(number(word.strip_prefix(b"i")?)?.try_into().ok()?),
    })
}
