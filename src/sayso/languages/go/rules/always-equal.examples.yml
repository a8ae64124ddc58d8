id: always-equal
invalid:
  - |
    func (a A) Equal(b A) bool { return true }
  - |
    func (e E) Is(target error) bool {
        _ = target
        return true
    }
valid:
  - |
    func (a A) Equal(b A) bool {
        if a.n != b.n {
            return false
        }
        return true
    }
