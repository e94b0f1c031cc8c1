  ! The steps that every call is made of: finding memory, checking shapes and reporting errors.

  pure logical function call_ok(c)
    class(emuq_c_call), intent(in) :: c
    call_ok = c%status >= EMUQ_OK
  end function call_ok

  !> Points the handle at an object, with the scratch that its usual calls need.
  subroutine call_attach(c, object)
    class(emuq_c_call), intent(inout), target :: c
    class(emuq_object), intent(in), target :: object
    if (allocated(object%memory%words)) then
      call point_at(c, object%memory)
      call c%reserve(object%memory%holds%scratch_size)
    else
      call refuse(c, EMUQ_ERROR_STATE, "the object is empty; fit, initialise or load it first")
    end if
  end subroutine call_attach

  !> Gives the handle at least this many bytes of scratch.
  subroutine call_reserve(c, bytes)
    class(emuq_c_call), intent(inout), target :: c
    integer(i64), intent(in) :: bytes
    if (.not. c%ok()) return
    if (bytes <= c%h%scratch_size) return
    call allocate_words(c, bytes/8, c%scratch)
    if (.not. c%ok()) return
    c%h%scratch = c_loc(c%scratch(1))
    c%h%scratch_size = bytes
  end subroutine call_reserve

  !> Reports the outcome of the procedure called `name`.
  subroutine call_finish(c, name, stat, errmsg)
    class(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=size(c%h%message)) :: message
    if (present(stat)) stat = min(c%status, 0_i32)
    if (c%ok()) return
    message = text_at(emuq_c_message(c%h))
    if (present(errmsg)) errmsg = name//": "//trim(message)
    if (present(stat)) return
    write (error_unit, "(a)") name//": "//trim(message)
    flush (error_unit)
    stop 1
  end subroutine call_finish

  subroutine point_at(c, memory)
    class(emuq_c_call), intent(inout) :: c
    type(storage), intent(in), target :: memory
    c%h%block = c_loc(memory%words(memory%first))
    c%h%block_size = memory%holds%block_size
  end subroutine point_at

  subroutine allocate_words(c, length, words)
    class(emuq_c_call), intent(inout), target :: c
    integer(i64), intent(in) :: length
    integer(i64), allocatable, intent(out), target :: words(:)
    integer :: failure
    allocate (words(length), stat=failure)
    if (failure /= 0) call refuse(c, EMUQ_ERROR_MEMORY, &
        "there is not enough memory for "//trim(decimal(8*length))//" bytes")
  end subroutine allocate_words

  !> Points the handle at a new block, so that a failure leaves the old object alone.
  subroutine prepare(c, bytes, scratch)
    type(emuq_c_call), intent(inout), target :: c
    integer(i64), intent(in) :: bytes
    integer(i64), intent(in), optional :: scratch
    integer(c_intptr_t) :: address
    if (present(scratch)) call c%reserve(scratch)
    if (c%ok()) call allocate_words(c, bytes/8 + 7, c%made%words)
    if (.not. c%ok()) return
    ! A block is a little faster at the start of a cache line.
    address = transfer(c_loc(c%made%words(1)), address)
    c%made%first = 1 + int(modulo(-address/8, 8_c_intptr_t))
    c%made%holds%block_size = bytes
    call point_at(c, c%made)
  end subroutine prepare

  !> Hands the new block to its object.
  subroutine commit(c, object)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_object), intent(inout) :: object
    type(emuq_gp_info) :: info
    if (c%ok()) c%status = emuq_c_describe(c%h, c%made%holds)
    if (.not. c%ok()) return
    call move_alloc(c%made%words, object%memory%words)
    object%memory%first = c%made%first
    object%memory%holds = c%made%holds
    ! Asking for this at each prediction would double the fixed cost of a call.
    select type (object)
    class is (emuq_gp)
      call describe_gp(c, object, info)
      object%inputs = info%dim
    end select
  end subroutine commit

  !> As commit, for a block that was sized for the worst case and may be mostly unused.
  subroutine commit_trimmed(c, object)
    type(emuq_c_call), intent(inout), target :: c
    class(emuq_object), intent(inout) :: object
    integer(i64), allocatable :: roomy(:)
    type(emuq_c_info) :: used
    integer(i64) :: first, length
    if (c%ok()) c%status = emuq_c_describe(c%h, used)
    if (.not. c%ok()) return
    if (used%block_size < c%made%holds%block_size/2) then
      first = c%made%first
      length = used%block_size/8
      call move_alloc(c%made%words, roomy)
      call prepare(c, used%block_size)
      if (.not. c%ok()) return
      c%made%words(c%made%first:c%made%first + length - 1) = roomy(first:first + length - 1)
    end if
    call commit(c, object)
  end subroutine commit_trimmed

  !> The handle of an object that a call on some other object takes as an argument.
  subroutine find_block(c, object, h)
    type(emuq_c_call), intent(inout) :: c
    class(emuq_object), intent(in), target :: object
    type(emuq_c_handle), intent(out) :: h
    if (allocated(object%memory%words)) then
      h%block = c_loc(object%memory%words(object%memory%first))
      h%block_size = object%memory%holds%block_size
    else
      call refuse(c, EMUQ_ERROR_STATE, "an argument is empty; fit or load it first")
    end if
  end subroutine find_block

  !> Fails the call, unless it has failed already.
  subroutine refuse(c, status, message)
    class(emuq_c_call), intent(inout) :: c
    integer, intent(in) :: status
    character(len=*), intent(in) :: message
    integer :: length
    if (.not. c%ok()) return
    c%status = int(status, i32)
    length = min(len_trim(message), size(c%h%message) - 1)
    c%h%message(:length + 1) = transfer(message(:length)//c_null_char, c%h%message)
  end subroutine refuse

  !> Refuses an array whose extent in one dimension, of `things`, is not the one needed.
  subroutine need_extent(c, name, things, extent, needed)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name, things
    integer, intent(in) :: extent, needed
    if (extent == needed) return
    call refuse(c, EMUQ_ERROR_SHAPE, name//" has "//trim(decimal(long(extent)))//" "//things// &
        ", but needs "//trim(decimal(long(needed))))
  end subroutine need_extent

  subroutine need_size(c, name, x, needed)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    real(dp), intent(in), optional :: x(:)
    integer, intent(in) :: needed
    if (present(x)) call need_extent(c, name, "values", size(x), needed)
  end subroutine need_size

  subroutine need_shape(c, name, x, rows, columns)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    real(dp), intent(in), optional :: x(:, :)
    integer, intent(in) :: rows, columns
    if (.not. present(x)) return
    call need_extent(c, name, "rows", size(x, 1), rows)
    call need_extent(c, name, "columns", size(x, 2), columns)
  end subroutine need_shape

  subroutine need_positive(c, name, number)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    integer, intent(in), optional :: number
    if (given_or(number, 1_i64) >= 1) return
    call refuse(c, EMUQ_ERROR_VALUE, &
        name//" is "//trim(decimal(long(number)))//", but must be at least 1")
  end subroutine need_positive

  !> Copies a result to an optional argument, which must have its size.
  subroutine hand_over(c, name, found, x)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: name
    real(dp), intent(in) :: found(:)
    real(dp), intent(inout), optional :: x(:)
    call need_size(c, name, x, size(found))
    if (c%ok() .and. present(x)) x = found
  end subroutine hand_over

  !> Writes to the error unit, unless `wanted` is false.
  subroutine give_warning(message, wanted)
    character(len=*), intent(in) :: message
    logical, intent(in), optional :: wanted
    if (flag_or(wanted, 1_i32) == 0) return
    write (error_unit, "(2a)") "emuq warning: ", trim(message)
    flush (error_unit)
  end subroutine give_warning

  !> Sets an option's code from its name, if one is given. Case does not matter.
  subroutine choose(c, option, name, names, code)
    type(emuq_c_call), intent(inout) :: c
    character(len=*), intent(in) :: option, names(:)
    character(len=*), intent(in), optional :: name
    integer(i32), intent(inout) :: code
    character(len=size(c%h%message)) :: known
    integer(i32) :: i
    if (.not. present(name)) return
    known = ""
    do i = 1, size(names, kind=i32)
      if (lower_case(name) == names(i)) then
        code = i
        return
      end if
      known = trim(known)//", "//names(i)
    end do
    call refuse(c, EMUQ_ERROR_VALUE, &
        option//" is '"//trim(name)//"', but must be one of "//known(3:))
  end subroutine choose

  pure function name_of(code, names) result(name)
    integer(i32), intent(in) :: code
    character(len=*), intent(in) :: names(:)
    character(len=len(names)) :: name
    name = ""
    if (code >= 1 .and. code <= size(names)) name = names(code)
  end function name_of

  pure function lower_case(text) result(lower)
    character(len=*), intent(in) :: text
    character(len=len(text)) :: lower
    integer :: i
    lower = text
    do i = 1, len(text)
      if (lge(text(i:i), "A") .and. lle(text(i:i), "Z")) lower(i:i) = achar(iachar(text(i:i)) + 32)
    end do
  end function lower_case

  pure function decimal(number) result(text)
    integer(i64), intent(in) :: number
    character(len=20) :: text
    write (text, "(i0)") number
  end function decimal

  !> A C string, none of which is longer than a message.
  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(len=256) :: text
    character(len=1, kind=c_char), pointer :: letters(:)
    integer :: i
    call c_f_pointer(address, letters, [len(text)])
    text = ""
    do i = 1, len(text)
      if (letters(i) == c_null_char) exit
      text(i:i) = letters(i)
    end do
  end function text_at

  !> The text before the terminator.
  pure subroutine read_letters(letters, text)
    character(len=1, kind=c_char), intent(in) :: letters(:)
    character(len=:), allocatable, intent(out) :: text
    integer :: length
    do length = 0, size(letters) - 1
      if (letters(length + 1) == c_null_char) exit
    end do
    allocate (character(len=length) :: text)
    if (length > 0) text(:) = transfer(letters(:length), text)
  end subroutine read_letters

  !> The text before the terminator, and then blanks.
  pure function padded(letters)
    character(len=1, kind=c_char), intent(in) :: letters(:)
    character(len=size(letters)) :: padded
    padded = transfer(letters, padded)
    padded(index(padded//c_null_char, c_null_char):) = ""
  end function padded

  elemental integer(i64) function long(number)
    integer, intent(in) :: number
    long = int(number, i64)
  end function long

  !> An optional integer, or else its usual value.
  pure integer(i64) function given_or(number, usual)
    integer, intent(in), optional :: number
    integer(i64), intent(in) :: usual
    given_or = usual
    if (present(number)) given_or = number
  end function given_or

  !> An optional logical as C has it, or else its usual value.
  pure integer(i32) function flag_or(flag, usual)
    logical, intent(in), optional :: flag
    integer(i32), intent(in) :: usual
    flag_or = usual
    if (present(flag)) flag_or = merge(1_i32, 0_i32, flag)
  end function flag_or

  !> Not every compiler allocates on assignment by default.
  subroutine keep_copy(x, copy)
    real(dp), intent(in) :: x(:)
    real(dp), allocatable, intent(out) :: copy(:)
    allocate (copy(size(x)))
    copy(:) = x
  end subroutine keep_copy

  !> The address of a contiguous copy of a short optional array, or null if it is absent or empty.
  function address_of_copy(x, copy) result(address)
    real(dp), intent(in), optional :: x(:)
    real(dp), allocatable, intent(out), target :: copy(:)
    type(c_ptr) :: address
    address = c_null_ptr
    if (.not. present(x)) return
    call keep_copy(x, copy)
    if (size(x) > 0) address = c_loc(copy(1))
  end function address_of_copy

  !> A quiet NaN, which marks a failed run or a missing observation. Making it raises no exception.
  pure real(dp) function emuq_nan()
    emuq_nan = transfer(ibset(infinity_bits, 51), emuq_nan)
  end function emuq_nan

  elemental logical function emuq_is_nan(x)
    real(dp), intent(in) :: x
    emuq_is_nan = ibclr(transfer(x, infinity_bits), 63) > infinity_bits
  end function emuq_is_nan

  !> The library's version, such as "1.2.3".
  function emuq_version() result(version)
    character(len=32) :: version
    character(len=256) :: text
    text = text_at(emuq_c_version())
    version = text(:len(version))
  end function emuq_version
