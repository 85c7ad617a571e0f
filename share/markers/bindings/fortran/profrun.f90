! Markers for profrun. See profrun(3). Compile this file with the program, and link libprofrun.
module profrun
    use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char
    implicit none
    private
    public :: profrun_begin, profrun_end, profrun_dump, profrun_zero, profrun_active

    ! One more than the library takes, so that it refuses a name that is too long.
    integer, parameter :: longest = 128

    abstract interface
        subroutine named(name) bind(c)
            import :: c_char
            character(kind=c_char), intent(in) :: name(*)
        end subroutine
    end interface
    procedure(named), bind(c, name="profrun_begin") :: c_begin
    procedure(named), bind(c, name="profrun_end") :: c_end
    procedure(named), bind(c, name="profrun_dump") :: c_dump

    interface
        subroutine profrun_zero() bind(c, name="profrun_zero")
        end subroutine
        integer(c_int) function c_active() bind(c, name="profrun_active")
            import :: c_int
        end function
    end interface

contains

    ! Calls nothing in the runtime, which would be counted in the region.
    subroutine to_c(text, buffer)
        character(*), intent(in) :: text
        character(kind=c_char), intent(out), volatile :: buffer(longest + 1)
        integer :: i, last
        last = 0
        do i = 1, min(len(text), longest)
            buffer(i) = text(i:i)
            if (iachar(text(i:i)) /= iachar(" ")) last = i
        end do
        buffer(last + 1) = c_null_char
    end subroutine

    subroutine profrun_begin(name)
        character(*), intent(in) :: name
        character(kind=c_char) :: buffer(longest + 1)
        call to_c(name, buffer)
        call c_begin(buffer)
    end subroutine

    subroutine profrun_end(name)
        character(*), intent(in) :: name
        character(kind=c_char) :: buffer(longest + 1)
        call to_c(name, buffer)
        call c_end(buffer)
    end subroutine

    subroutine profrun_dump(label)
        character(*), intent(in) :: label
        character(kind=c_char) :: buffer(longest + 1)
        call to_c(label, buffer)
        call c_dump(buffer)
    end subroutine

    logical function profrun_active()
        profrun_active = c_active() /= 0
    end function
end module
