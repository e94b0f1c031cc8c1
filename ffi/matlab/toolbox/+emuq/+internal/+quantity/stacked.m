function a = stacked(a, b)
    % STACKED  The terms of A, and then those of B.
    if size(a.basis, 2) ~= size(b.basis, 2)
        error('emuq:shape', 'basis must give the same number of functions each time');
    end
    for name = fieldnames(a)'
        a.(name{1}) = [a.(name{1}); b.(name{1})];
    end
end
