function display(object)
    % DISPLAY  Prints an object under its variable's name.
    name = inputname(1);
    if ~isempty(name)
        fprintf('%s =\n', name);
    end
    disp(object);
end
