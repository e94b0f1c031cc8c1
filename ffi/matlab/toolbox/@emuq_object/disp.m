function disp(object)
    % DISP  Prints a few lines about an object.
    lines = emuq.internal.for_kind('describe', object);
    fprintf('  %s\n', lines{:});
end
