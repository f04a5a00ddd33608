//! Finds every path by which one module names another: in `use`, in code and inside macros.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, LexError, TokenStream, TokenTree};

/// From its crate's name down.
pub type Module = Vec<String>;
pub type Sources = BTreeMap<Module, String>;
/// Each importer with a module that it names.
pub type Imports = BTreeSet<(Module, Module)>;

pub fn imports(sources: &Sources) -> Result<Imports, LexError> {
    let mut imports = Imports::new();
    for (module, text) in sources {
        let mut paths = Vec::new();
        scan(text.parse()?, &mut paths);
        let named = paths.iter().filter_map(|path| resolve(module, path, sources));
        imports.extend(named.filter(|to| to != module).map(|to| (module.clone(), to)));
    }
    Ok(imports)
}

fn scan(stream: TokenStream, paths: &mut Vec<Vec<String>>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            // Unit tests may reach anywhere.
            (TokenTree::Ident(word), [TokenTree::Ident(name), TokenTree::Group(_), after @ ..])
                if word == "mod" && name == "tests" =>
            {
                after
            }
            // A visibility is not an import.
            (TokenTree::Ident(word), [TokenTree::Group(scope), after @ ..])
                if word == "pub" && scope.delimiter() == Delimiter::Parenthesis =>
            {
                after
            }
            (TokenTree::Ident(_), _) => read_path(rest, Vec::new(), paths),
            (TokenTree::Group(group), _) => {
                scan(group.stream(), paths);
                after
            }
            _ => after,
        };
    }
}

/// Reads `a::b`, or a tree such as `a::{b, c::d}`. Returns the tokens after it.
fn read_path<'a>(
    tokens: &'a [TokenTree],
    mut path: Vec<String>,
    paths: &mut Vec<Vec<String>>,
) -> &'a [TokenTree] {
    let is =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(it) if it.as_char() == mark);
    match tokens {
        [TokenTree::Ident(name), one, two, rest @ ..] if is(one, ':') && is(two, ':') => {
            path.push(name.to_string());
            read_path(rest, path, paths)
        }
        [TokenTree::Group(tree), rest @ ..] if tree.delimiter() == Delimiter::Brace => {
            let branches: Vec<_> = tree.stream().into_iter().collect();
            for branch in branches.split(|token| is(token, ',')) {
                read_path(branch, path.clone(), paths);
            }
            rest
        }
        [last, rest @ ..] => {
            path.push(last.to_string());
            paths.push(path);
            rest
        }
        [] => tokens,
    }
}

/// The deepest of our modules that a path goes through.
fn resolve(from: &Module, path: &[String], sources: &Sources) -> Option<Module> {
    let supers = path.iter().take_while(|part| *part == "super").count();
    let mut full = match path {
        [] | [_] => return None,
        [first, rest @ ..] if first == "crate" => [&from[..1], rest].concat(),
        _ if supers > 0 => [&from[..from.len().checked_sub(supers)?], &path[supers..]].concat(),
        _ => path.to_vec(),
    };
    while !sources.contains_key(&full) {
        full.pop()?;
    }
    Some(full)
}
