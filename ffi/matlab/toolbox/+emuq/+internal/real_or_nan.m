function y = real_or_nan(y)
    % REAL_OR_NAN  A model's result, with NaN for anything complex.
    if isnumeric(y) && ~isreal(y)
        y(imag(y) ~= 0) = NaN;
        y = real(y);
    end
end
