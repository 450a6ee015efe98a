//! Scenes and readings as bytes, on their way between imvar and a worker. Both ends are one program, so this is no
//! part of the ABI.

use std::borrow::Cow;

use abi_stable::std_types::{ROption, RString, RVec};

/// A value that can be sent to another process.
pub trait Wire: Sized {
    /// Appends it.
    fn put(&self, out: &mut Vec<u8>);

    /// Takes one off the front. `None` if the bytes hold none.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// Sends a struct as its fields.
macro_rules! wire {
    ($struct:ty { $($field:tt),* }) => {
        impl $crate::abi::wire::Wire for $struct {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::abi::wire::Wire::put(&self.$field, out);)*
            }

            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::abi::wire::Wire::take(bytes)?),* })
            }
        }
    };
}
pub(crate) use wire;

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_ne_bytes());
            }

            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (number, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_ne_bytes(*number))
            }
        }
    )*};
}
numbers!(u8, u32, usize, i64, f64);

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Wire for $text {
            fn put(&self, out: &mut Vec<u8>) {
                self.len().put(out);
                out.extend_from_slice(self.as_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let length = usize::take(bytes)?;
                Some(str::from_utf8(bytes.split_off(..length)?).ok()?.to_owned().into())
            }
        }
    )*};
}
texts!(String, RString, Cow<'_, str>);

macro_rules! lists {
    ($($list:ty),*) => {$(
        impl<T: Wire + Clone> Wire for $list {
            fn put(&self, out: &mut Vec<u8>) {
                self.len().put(out);
                out.reserve(self.len() * size_of::<T>());
                self.iter().for_each(|item| item.put(out));
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let length = usize::take(bytes).filter(|&length| length <= bytes.len())?;
                let mut items = Vec::with_capacity(length);
                for _ in 0..length {
                    items.push(T::take(bytes)?);
                }
                Some(items.into())
            }
        }
    )*};
}
lists!(RVec<T>, Cow<'_, [T]>);

macro_rules! options {
    ($($option:ty),*) => {$(
        impl<T: Wire> Wire for $option {
            fn put(&self, out: &mut Vec<u8>) {
                self.is_some().put(out);
                Option::from(self.as_ref()).into_iter().for_each(|value: &T| value.put(out));
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(if bool::take(bytes)? { Some(T::take(bytes)?) } else { None }.into())
            }
        }
    )*};
}
options!(Option<T>, ROption<T>);

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::take(bytes)? != 0)
    }
}

impl<T: Wire, const N: usize> Wire for [T; N]
where
    Self: Default,
{
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    #[inline]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = Self::default();
        for item in &mut items {
            *item = T::take(bytes)?;
        }
        Some(items)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<T: Wire, E: Wire> Wire for Result<T, E> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_ok().put(out);
        match self {
            Ok(value) => value.put(out),
            Err(error) => error.put(out),
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Ok) } else { E::take(bytes).map(Err) }
    }
}

#[cfg(test)]
mod tests {
    use super::Wire;
    use crate::{Grid, Role, Scene, SceneBuilder, Space, Value, testing};

    #[test]
    fn a_scene_arrives_whole_or_not_at_all() {
        let mut scene = SceneBuilder::new(Space::GLOBE, "test");
        scene.grid(Grid { size: [1, 2, 3], origin: [4.0; 3], steps: [[5.0; 3]; 3], is_physical: true });
        let mut object = scene.attribute("layer", "roads").object("Töölö");
        for value in [Value::Null, true.into(), i64::MIN.into(), 0.1.into(), "text".into()] {
            object.attribute("key", value);
        }
        object.layer("roads").runs(testing::block([0..2, 1..3, 4..5]));
        object.path(Role::LINE, [(1.0, 2.0), (3.0, 4.0)]).label("lane").heights([5.0, 6.0]);
        let (scene, mut bytes) = (scene.finish(), Vec::new());
        scene.put(&mut bytes);

        assert_eq!(Scene::take(&mut &bytes[..]), Some(scene));
        assert!((0..bytes.len()).all(|length| Scene::take(&mut &bytes[..length]).is_none()));
    }
}
