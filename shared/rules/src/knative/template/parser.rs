//! Builds a template's nodes from its tokens. Anything outside the subset gives `None`.

use super::lexer::Token;
use super::scope::Scope;
use super::tree::{Condition, Node, Value};

/// Bounds the recursion, through `if` and parentheses together.
pub(super) const MAX_NESTING: usize = 32;

pub(super) fn parse<'t>(tokens: &[Token<'t>], scope: &Scope<'_, 't>) -> Option<Vec<Node<'t>>> {
    let mut parser = Parser { tokens, scope };
    let nodes = parser.body(MAX_NESTING)?;
    parser.tokens.is_empty().then_some(nodes)
}

struct Parser<'p, 't> {
    tokens: &'p [Token<'t>],
    scope: &'p Scope<'p, 't>,
}

impl<'t> Parser<'_, 't> {
    fn next(&mut self) -> Option<Token<'t>> {
        self.tokens.split_off_first().copied()
    }

    fn take(&mut self, token: Token) -> bool {
        self.tokens.first() == Some(&token) && self.next().is_some()
    }

    fn require(&mut self, token: Token) -> Option<()> {
        self.take(token).then_some(())
    }

    /// Reads up to an `else`, an `end` or the end of the template. `room` is the nesting that is left.
    fn body(&mut self, room: usize) -> Option<Vec<Node<'t>>> {
        let mut nodes = Vec::new();
        loop {
            match self.tokens.first().copied() {
                None | Some(Token::Word("else" | "end")) => return Some(nodes),
                Some(Token::Text(text)) => {
                    self.next();
                    nodes.push(Node::Print(Value::Fixed(text)));
                }
                Some(Token::Word("if")) => nodes.push(self.branches(room.checked_sub(1)?)?),
                Some(_) => {
                    nodes.push(Node::Print(self.value(room)?));
                    self.require(Token::EndOfAction)?;
                }
            }
        }
    }

    fn branches(&mut self, room: usize) -> Option<Node<'t>> {
        let mut branches = Vec::new();
        loop {
            let is_plain_else = !self.take(Token::Word("if"));
            let condition = if is_plain_else { Condition::Fixed(true) } else { self.condition(room)? };
            self.require(Token::EndOfAction)?;
            branches.push((condition, self.body(room)?));
            if is_plain_else || !self.take(Token::Word("else")) {
                self.require(Token::Word("end"))?;
                self.require(Token::EndOfAction)?;
                return Some(Node::If(branches));
            }
        }
    }

    fn condition(&mut self, room: usize) -> Option<Condition<'t>> {
        let wants_equal = self.take(Token::Word("eq"));
        let sides = if wants_equal || self.take(Token::Word("ne")) {
            (self.operand(room)?, self.operand(room)?)
        } else {
            (self.value(room)?, Value::Fixed(""))
        };
        Some(match sides {
            (Value::Fixed(left), Value::Fixed(right)) => Condition::Fixed((left == right) == wants_equal),
            (Value::Argument, Value::Argument) => Condition::Fixed(wants_equal),
            (Value::Argument, Value::Fixed(compared_to)) | (Value::Fixed(compared_to), Value::Argument) => {
                Condition::Argument { compared_to, wants_equal }
            }
        })
    }

    fn value(&mut self, room: usize) -> Option<Value<'t>> {
        if !self.take(Token::Word("index")) {
            return self.operand(room);
        }
        let (Token::Word(map), Token::Quoted(key)) = (self.next()?, self.next()?) else { return None };
        self.scope.index(map, key)
    }

    fn operand(&mut self, room: usize) -> Option<Value<'t>> {
        match self.next()? {
            Token::Word(field) => self.scope.field(field),
            Token::Quoted(text) => Some(Value::Fixed(text)),
            Token::Open => {
                let value = self.value(room.checked_sub(1)?)?;
                self.require(Token::Close).map(|()| value)
            }
            _ => None,
        }
    }
}
