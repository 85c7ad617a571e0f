module solver
    implicit none
    integer, volatile :: sink
contains
    subroutine Relax(turns)
        integer, intent(in) :: turns
        integer :: i
        do i = 1, turns
            sink = i
        end do
    end subroutine
end module

subroutine setup()
    use solver
    call Relax(50000)
end subroutine

program marked
    use profrun
    use solver
    implicit none
    integer :: i
    call setup()
    do i = 1, 3
        call profrun_begin("frame  ")
        call Relax(1000)
        call profrun_end("frame")
    end do
    if (.not. profrun_active()) stop 1
end program
