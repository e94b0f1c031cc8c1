  ! Emulators that are made of others, and the names of inputs and outputs.

  !> Makes one emulator from emulators of one output each, which need the same inputs but not the
  !> same kind or runs. They are its outputs, or with an expansion that field's coefficients.
  subroutine emulator_join(self, parts, input_names, output_names, expansion, stat, errmsg)
    class(emuq_emulator), intent(inout) :: self
    class(emuq_surrogate), intent(in), target :: parts(:)
    character(len=*), intent(in), optional :: input_names(:), output_names(:)
    type(emuq_expansion), intent(in), optional, target :: expansion
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_handle) :: h
    character(len=:), allocatable :: inputs, outputs
    integer(i64), allocatable, target :: words(:)
    integer(i64), pointer :: part(:)
    integer(i64) :: bytes, block_size
    integer :: k
    bytes = 0
    do k = 1, size(parts)
      bytes = bytes + parts(k)%memory%holds%block_size
    end do
    call allocate_words(c, bytes/8 + 1, words)
    bytes = 0
    do k = 1, size(parts)
      call find_block(c, parts(k), h)
      if (.not. c%ok()) exit
      call c_f_pointer(h%block, part, [h%block_size/8])
      words(bytes/8 + 1:(bytes + h%block_size)/8) = part
      bytes = bytes + h%block_size
    end do
    call join_names(input_names, inputs)
    call join_names(output_names, outputs)
    if (present(expansion)) then
      call find_block(c, expansion, h)
      if (c%ok()) c%status = emuq_c_components_join_size(c%h, h%block_size, h%block, bytes, &
          c_loc(words(1)), block_size)
      call prepare(c, block_size)
      if (c%ok()) c%status = emuq_c_components_join(c%h, h%block_size, h%block, bytes, &
          c_loc(words(1)))
      if (present(input_names) .or. present(output_names)) call name_block(c, inputs, outputs)
    else
      if (c%ok()) c%status = emuq_c_independent_join_size(c%h, bytes, c_loc(words(1)), inputs, &
          outputs, block_size)
      call prepare(c, block_size)
      if (c%ok()) c%status = emuq_c_independent_join(c%h, bytes, c_loc(words(1)), inputs, outputs)
    end if
    call commit(c, self)
    call c%finish("emuq_emulator%join", stat, errmsg)
  end subroutine emulator_join

  !> Gives the emulator these names in place of any that it has. An absent list has none.
  subroutine emulator_set_names(self, input_names, output_names, stat, errmsg)
    class(emuq_emulator), intent(inout), target :: self
    character(len=*), intent(in), optional :: input_names(:), output_names(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    character(len=:), allocatable :: inputs, outputs
    call join_names(input_names, inputs)
    call join_names(output_names, outputs)
    call c%attach(self)
    call name_block(c, inputs, outputs)
    call commit(c, self)
    call c%finish("emuq_emulator%set_names", stat, errmsg)
  end subroutine emulator_set_names

  !> Points the handle at a new block, which is a named copy of its emulator.
  subroutine name_block(c, inputs, outputs)
    type(emuq_c_call), intent(inout), target :: c
    character(len=*), intent(in) :: inputs, outputs
    integer(i64), allocatable, target :: unnamed(:)
    type(emuq_c_handle) :: h
    integer(i64) :: bytes
    if (c%ok()) c%status = emuq_c_emulator_name_size(c%h, inputs, outputs, bytes)
    h = c%h
    call move_alloc(c%made%words, unnamed)
    call prepare(c, bytes)
    if (.not. c%ok()) return
    c%status = emuq_c_emulator_name(h, inputs, outputs, bytes, c%h%block)
    if (.not. c%ok()) c%h = h
  end subroutine name_block

  !> Copies one part, such as the emulator of one output, into an emuq_gp or an emuq_emulator.
  subroutine emulator_part(self, position, copy, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    integer, intent(in) :: position
    class(emuq_surrogate), intent(inout) :: copy
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_c_call), target :: inner
    integer(c_int8_t), allocatable :: bytes(:)
    integer(i64) :: offset
    call c%attach(self)
    if (c%ok()) c%status = emuq_c_emulator_part(c%h, long(position), offset, inner%h%block_size)
    if (c%ok()) then
      inner%h%block = c_loc(self%memory%words(self%memory%first + offset/8))
      call encode(inner, bytes)
      if (inner%ok()) call decode(inner, bytes, copy)
      call inner%finish("emuq_emulator%part", stat, errmsg)
    else
      call c%finish("emuq_emulator%part", stat, errmsg)
    end if
  end subroutine emulator_part

  !> The names of the inputs and of the outputs. A list is empty if none were given.
  subroutine emulator_names(self, input_names, output_names, stat, errmsg)
    class(emuq_emulator), intent(in), target :: self
    character(len=*), allocatable, intent(out) :: input_names(:), output_names(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(emuq_c_call), target :: c
    type(emuq_emulator_info) :: info
    character(len=1, kind=c_char), allocatable :: inputs(:), outputs(:)
    call attach_emulator(c, self, info)
    allocate (inputs(info%input_names_size), outputs(info%output_names_size))
    if (c%ok()) c%status = emuq_c_emulator_input_names(c%h, size(inputs, kind=i64), inputs)
    if (c%ok()) c%status = emuq_c_emulator_output_names(c%h, size(outputs, kind=i64), outputs)
    if (c%ok()) call split_names(c, inputs, input_names)
    if (c%ok()) call split_names(c, outputs, output_names)
    call c%finish("emuq_emulator%names", stat, errmsg)
  end subroutine emulator_names

  !> A C string with a line feed between the names.
  subroutine join_names(names, text)
    character(len=*), intent(in), optional :: names(:)
    character(len=:), allocatable, intent(out) :: text
    integer :: k
    text = ""
    if (present(names)) then
      do k = 1, size(names)
        if (k > 1) text = text//new_line(text)
        text = text//trim(names(k))
      end do
    end if
    text = text//c_null_char
  end subroutine join_names

  subroutine split_names(c, letters, names)
    type(emuq_c_call), intent(inout) :: c
    character(len=1, kind=c_char), intent(in) :: letters(:)
    character(len=*), allocatable, intent(out) :: names(:)
    character(len=:), allocatable :: text
    integer :: k, first, length
    call read_letters(letters, text)
    allocate (names(min(len(text), 1) + count(letters == new_line(text))))
    first = 1
    do k = 1, size(names)
      length = index(text(first:)//new_line(text), new_line(text)) - 1
      if (length > len(names)) call refuse(c, EMUQ_ERROR_SHAPE, "the name '"// &
          text(first:first + length - 1)//"' needs a length of "//decimal(long(length)))
      names(k) = text(first:first + length - 1)
      first = first + length + 1
    end do
  end subroutine split_names
