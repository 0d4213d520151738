//! Types that only shaders tell from others: structs and arrays that state their layout, and a signed integer.

use super::{Struct, Type, TypeId, Types};

impl Types {
    /// Its members may leave gaps.
    pub fn add_laid_out_struct(&mut self, definition: Struct) -> TypeId {
        let id = self.structs.push(definition);
        self.add_laid_out(Type::Struct(id))
    }

    pub fn add_laid_out_array(&mut self, element: TypeId, len: u64) -> TypeId {
        let stride = self.size(element);
        self.add_laid_out(Type::Array {
            element,
            len,
            stride,
        })
    }

    pub fn states_layout(&self, ty: TypeId) -> bool {
        self.summaries[ty].states_layout
    }

    /// The integer of 32 bits that signed texels have. It is only ever bitcast.
    pub fn signed_word(&mut self) -> TypeId {
        let ty = self
            .signed_word
            .unwrap_or_else(|| self.add_unlisted(Type::Int(32)));
        *self.signed_word.insert(ty)
    }

    pub fn is_signed(&self, ty: TypeId) -> bool {
        self.signed_word == Some(ty)
    }

    fn add_laid_out(&mut self, ty: Type) -> TypeId {
        let id = self.add_unlisted(ty);
        self.summaries[id].states_layout = true;
        id
    }
}
