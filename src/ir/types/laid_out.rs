//! Structs and arrays whose declarations state their layout. Each is a type of its own.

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

    fn add_laid_out(&mut self, ty: Type) -> TypeId {
        let id = self.add_unlisted(ty);
        self.summaries[id].states_layout = true;
        id
    }
}
