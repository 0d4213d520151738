//! Lists by dense key, in two allocations.

pub struct MultiMap<T> {
    /// Where each key's values start, and then where the last one's end.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> MultiMap<T> {
    /// Every key is below `keys`. The values of one key keep their order.
    pub fn new(keys: usize, pairs: impl IntoIterator<Item = (u32, T)>) -> Self {
        let pairs: Vec<(u32, T)> = pairs.into_iter().collect();
        let mut starts = vec![0; keys + 1];
        for &(key, _) in &pairs {
            starts[key as usize] += 1;
        }
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        let mut values: Vec<T> = pairs.iter().map(|&(_, value)| value).collect();
        for &(key, value) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            values[starts[key as usize] as usize] = value;
        }
        Self { starts, values }
    }

    /// A key from after the map was made has no values.
    pub fn get(&self, key: u32) -> &[T] {
        match self.starts.get(key as usize..) {
            Some(&[start, end, ..]) => &self.values[start as usize..end as usize],
            _ => &[],
        }
    }
}
