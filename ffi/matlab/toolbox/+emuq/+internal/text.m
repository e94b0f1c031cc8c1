function value = text(name, value)
    % TEXT  An argument that must be one piece of text, as characters.
    if isstring(value) && isscalar(value)
        value = char(value);
    end
    if ~ischar(value) || size(value, 1) ~= 1
        error('emuq:type', '%s must be text', name);
    end
end
