//! Arithmetic such as `360 / (8 + $rank * $1)`.

/// Brackets and signs within one another. It bounds the parser's recursion.
const MAX_NESTING: usize = 64;

#[derive(Clone, Copy)]
enum Operation {
    Number(f64),
    Rank,
    Rand,
    /// Counted from 1.
    Parameter(usize),
    Negate,
    Binary(fn(f64, f64) -> f64),
}

/// In postfix order, so that a long sum takes no recursion to evaluate.
pub struct Expression(Vec<Operation>);

/// The variables that are the same for every script.
pub struct Variables {
    pub rank: f64,
    pub rand: Box<dyn FnMut() -> f64>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text.trim(), operations: Vec::new() };
        parser.sum(0)?;
        if parser.rest.is_empty() {
            Ok(Self(parser.operations))
        } else {
            Err(parser.expected("an operator"))
        }
    }

    /// The steps that it takes to evaluate.
    pub fn cost(&self) -> usize {
        self.0.len()
    }

    pub fn evaluate(&self, variables: &mut Variables, parameters: &[f64]) -> Result<f64, String> {
        let mut stack = Vec::new();
        let pop = |stack: &mut Vec<f64>| stack.pop().expect("operands come before their operator");
        for &operation in &self.0 {
            let value = match operation {
                Operation::Number(number) => number,
                Operation::Rank => variables.rank,
                Operation::Rand => (variables.rand)(),
                Operation::Parameter(number) => *parameters
                    .get(number - 1)
                    .ok_or_else(|| format!("no <param> was passed for ${number}"))?,
                Operation::Negate => -pop(&mut stack),
                Operation::Binary(apply) => {
                    let right = pop(&mut stack);
                    apply(pop(&mut stack), right)
                }
            };
            if !value.is_finite() {
                return Err(format!(
                    "the expression gives {value}: it divides by zero or overflows"
                ));
            }
            stack.push(value);
        }
        Ok(pop(&mut stack))
    }
}

struct Parser<'a> {
    /// It never begins with a space.
    rest: &'a str,
    operations: Vec<Operation>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self, nesting: usize) -> Result<(), String> {
        self.product(nesting)?;
        while let Some(symbol) = self.symbol("+-") {
            self.product(nesting)?;
            self.operations.push(Operation::Binary(match symbol {
                '+' => |a, b| a + b,
                _ => |a, b| a - b,
            }));
        }
        Ok(())
    }

    fn product(&mut self, nesting: usize) -> Result<(), String> {
        self.factor(nesting)?;
        while let Some(symbol) = self.symbol("*/%") {
            self.factor(nesting)?;
            self.operations.push(Operation::Binary(match symbol {
                '*' => |a, b| a * b,
                '/' => |a, b| a / b,
                _ => |a, b| a % b,
            }));
        }
        Ok(())
    }

    fn factor(&mut self, nesting: usize) -> Result<(), String> {
        if nesting > MAX_NESTING {
            return Err(format!("it is nested more than {MAX_NESTING} deep"));
        }
        let operation = match self.symbol("(+-$") {
            Some('(') => {
                self.sum(nesting + 1)?;
                return self.symbol(")").map(drop).ok_or_else(|| self.expected("`)`"));
            }
            Some('+') => return self.factor(nesting + 1),
            Some('-') => self.factor(nesting + 1).map(|()| Operation::Negate)?,
            Some(_) => self.variable()?,
            None => self.number()?,
        };
        self.operations.push(operation);
        Ok(())
    }

    fn variable(&mut self) -> Result<Operation, String> {
        match self.word(|_| false) {
            "rank" => Ok(Operation::Rank),
            "rand" => Ok(Operation::Rand),
            name => match name.parse() {
                Ok(number @ 1..) => Ok(Operation::Parameter(number)),
                _ => Err(format!("unknown variable ${name:.20}: use $rank, $rand or $1, $2, ...")),
            },
        }
    }

    fn number(&mut self) -> Result<Operation, String> {
        match self.word(|before| before.ends_with(['e', 'E'])) {
            "" => Err(self.expected("a number, a variable or `(`")),
            word => match word.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Operation::Number(number)),
                _ => Err(format!("`{word:.20}` is not a finite number")),
            },
        }
    }

    /// Takes letters, digits and points, and any sign that follows text which `takes_sign`.
    fn word(&mut self, takes_sign: fn(&str) -> bool) -> &'a str {
        let rest = self.rest;
        let belongs = |&(index, c): &(usize, char)| {
            c.is_alphanumeric() || c == '.' || ("+-".contains(c) && takes_sign(&rest[..index]))
        };
        let end = rest.char_indices().find(|next| !belongs(next)).map_or(rest.len(), |next| next.0);
        self.rest = rest[end..].trim_start();
        &rest[..end]
    }

    /// Takes the next character if it is one of `symbols`.
    fn symbol(&mut self, symbols: &str) -> Option<char> {
        let symbol = self.rest.chars().next().filter(|&c| symbols.contains(c))?;
        self.rest = self.rest[1..].trim_start();
        Some(symbol)
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.lines().next() {
            Some(rest) => format!("expected {what} at `{rest:.20}`"),
            None => format!("expected {what} at the end"),
        }
    }
}
